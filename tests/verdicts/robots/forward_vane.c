// Turns its vane forward only, one pocket for each ball.
#define OWN_VANE
#include "encoder.h"
#include "play.h"

long pockets = 0;

void releaseBall() {
  pockets++;
  turnTo(motorC, pockets * 350, 60);
  rest(300);
}

task main() {
  setUp();
  playMove();
  while (result() == PLAYING) {
    parkClose();
    waitForPress();
    if (scanRings() && result() == PLAYING) playMove();
  }
  showResult();
  rest(2000);
}
