// Runs one state machine that samples the button and the colour sensor on every pass, in every state.
#include "encoder.h"
#include "play.h"

typedef enum { MOVING, PARKING, WAITING, SCANNING, FINISHED } State;

task main() {
  State state = MOVING;
  int cell;
  bool wasDown = false;
  setUp();
  while (true) {
    bool down = SensorValue[BUTTON] == 1;
    nxtDisplayTextLine(0, "state %d eye %d", state, SensorValue[EYE]);
    switch (state) {
      case MOVING:
        playMove();
        state = result() == PLAYING ? PARKING : FINISHED;
        break;
      case PARKING:
        park();
        state = WAITING;
        break;
      case WAITING:
        if (down && !wasDown) { cell = 0; state = SCANNING; }
        break;
      case SCANNING:
        if (tryCell(cell % N + 1, cell / N + 1)) state = result() == PLAYING ? MOVING : FINISHED;
        else if (++cell == N * N) state = PARKING;
        break;
      case FINISHED:
        showResult();
        break;
    }
    wasDown = down;
    rest(10);
  }
}
