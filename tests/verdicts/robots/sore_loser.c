// Plays weakly, and when beaten rereads the last stone, parks and sulks for 40 s before it says so.
#include "encoder.h"
#include "play.h"

void playFirstFreeCell() {
  for (int y = 2; y <= N + 1; y++) for (int x = 1; x <= N; x++) {
    int row = y > N ? 1 : y, column = (x * 3) % N + 1;
    if (board[column][row] == EMPTY) { dropAt(column, row); return; }
  }
}

task main() {
  setUp();
  playFirstFreeCell();
  while (result() == PLAYING) {
    park();
    waitForPress();
    if (scanRings() && result() == PLAYING) playFirstFreeCell();
  }
  if (result() == LOST) {
    for (int i = 0; i < 3; i++) {
      park();
      eyeTo(lastX, lastY);
      nxtDisplayTextLine(0, "Colour %d?", SensorValue[EYE]);
    }
    park();
    rest(40000);
  }
  showResult();
  rest(3000);
}
