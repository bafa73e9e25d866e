// Sweeps whole rows without stopping, while a task reads the colour sensor all the time.
#include "encoder.h"
#include "play.h"

int sweptRow = 0, seenX = 0;

task watchEye() {
  while (true) {
    long along = -nMotorEncoder[motorA];
    int x = (along + CELL / 2) / CELL;
    bool centred = abs(along - x * CELL) < 45;
    if (seesGreen() && centred && onBoard(x, sweptRow) && board[x][sweptRow] == EMPTY) seenX = x;
    rest(4);
  }
}

bool sweep() {
  seenX = 0;
  for (int y = 1; y <= N; y++) {
    eyeTo(y % 2 == 1 ? 1 : N, y);
    sweptRow = y;
    rest(20);
    eyeTo(y % 2 == 1 ? N : 1, y);
    sweptRow = 0;
    if (seenX != 0) { record(seenX, y, HUMAN); return true; }
  }
  return false;
}

task main() {
  setUp();
  travelPower = 60;
  StartTask(watchEye);
  playMove();
  while (result() == PLAYING) {
    park();
    waitForPress();
    if (sweep() && result() == PLAYING) playMove();
  }
  showResult();
  rest(3000);
}
