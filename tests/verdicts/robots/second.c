// Plays second, so it waits at home before it has moved at all.
#include "encoder.h"
#include "play.h"

task main() {
  setUp();
  while (result() == PLAYING) {
    waitForPress();
    if (scanRings() && result() == PLAYING) playMove();
    park();
  }
  showResult();
  rest(3000);
}
