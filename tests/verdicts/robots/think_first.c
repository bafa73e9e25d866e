// Sits silent for 30 s before its opening, and for 5 to 40 s between each press and its scan.
#include "encoder.h"
#include "play.h"

task main() {
  setUp();
  rest(30000);
  playMove();
  while (result() == PLAYING) {
    park();
    waitForPress();
    rest(5000 + (long)random(35) * 1000);
    if (scanRings() && result() == PLAYING) playMove();
  }
  showResult();
  rest(3000);
}
