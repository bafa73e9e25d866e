// Only blocks, so a small board fills up; it then parks and shows the draw for ever.
#define ATTACK 0
#include "encoder.h"
#include "play.h"

task main() {
  setUp();
  playMove();
  while (result() == PLAYING) {
    park();
    waitForPress();
    if (scanRows() && result() == PLAYING) playMove();
  }
  park();
  showResult();
  while (true) rest(500);
}
