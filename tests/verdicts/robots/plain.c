// Polls the button, and returns from main without parking after the last move.
#include "encoder.h"
#include "play.h"

task main() {
  setUp();
  playMove();
  while (result() == PLAYING) {
    parkClose();
    waitForPress();
    if (!scanRings()) { nxtDisplayCenteredTextLine(3, "No stone found"); return; }
    if (result() == PLAYING) playMove();
  }
  showResult();
}
