// Rocks its vane to stir the balls, drops in two steps, and rewinds the vane only after parking.
#define OWN_VANE
#include "encoder.h"
#include "play.h"

// Neither swing goes far enough to let a ball out.
void stir() {
  for (int i = 0; i < 2; i++) {
    turnTo(motorC, 70, 50);
    turnTo(motorC, -70, 50);
  }
  turnTo(motorC, 0, 30);
}

void releaseBall() {
  turnTo(motorC, 200, 50);
  rest(700);
  turnTo(motorC, 350, 15);
  rest(400);
}

task main() {
  setUp();
  stir();
  playMove();
  while (result() == PLAYING) {
    park();
    turnTo(motorC, 0, 50);
    waitForPress();
    stir();
    if (scanRings() && result() == PLAYING) playMove();
  }
  turnTo(motorC, 0, 50);
  showResult();
  rest(2000);
}
