// After a win it traces the board with its carriage and plays a tune for about 20 s.
#include "encoder.h"
#include "play.h"

void dance() {
  for (int i = 0; i < 12; i++) {
    PlayTone(523 + 66 * (i % 4), 40);
    goTo(i % 2 == 0 ? 3 : 8, i % 4 < 2 ? 2 : 8);
  }
}

task main() {
  setUp();
  playMove();
  while (result() == PLAYING) {
    parkClose();
    waitForPress();
    if (scanRings() && result() == PLAYING) playMove();
  }
  if (result() == WON) dance();
  goHome();
  nxtDisplayCenteredBigTextLine(3, "GAME");
  nxtDisplayCenteredBigTextLine(5, "OVER");
  rest(3000);
}
