// Waits for a debounced press and release, and exits on one more press after the game.
#include "encoder.h"
#include "play.h"

void waitForSteady(int level) {
  ClearTimer(T1);
  while (time1[T1] < 60) {
    if (SensorValue[BUTTON] != level) ClearTimer(T1);
    rest(5);
  }
}

void waitForClick() {
  waitForSteady(1);
  waitForSteady(0);
}

task main() {
  setUp();
  playMove();
  park();
  while (result() == PLAYING) {
    waitForClick();
    rest(1500);  // The human's hand may still be near the board.
    if (scanRings() && result() == PLAYING) playMove();
    park();
  }
  showResult();
  nxtDisplayCenteredTextLine(5, "Press to exit");
  waitForClick();
}
