// Pauses before and after each drop, and plays a 2 s chime after parking before it reads the button.
#include "encoder.h"
#include "play.h"

task main() {
  setUp();
  while (result() == PLAYING) {
    chooseMove();
    goTo(moveX, moveY);
    rest(2000);
    dropAt(moveX, moveY);
    rest(6000);
    if (result() != PLAYING) break;
    do {
      park();
      PlayTone(660, 100);
      PlayTone(880, 100);
      while (bSoundActive) rest(20);
      nxtDisplayCenteredTextLine(3, "Your move");
      waitForPress();
      eraseDisplay();
    } while (!scanRings());
  }
  park();
  showResult();
  rest(8000);
}
