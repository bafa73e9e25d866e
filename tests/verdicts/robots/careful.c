// Rereads each find, checks that its own ball has landed, and asks again after a press with no new stone.
#define OWN_EYE
#include "encoder.h"
#include "play.h"

bool seesGreen() {
  if (SensorValue[EYE] != GREENCOLOR) return false;
  rest(1000);
  return SensorValue[EYE] == GREENCOLOR;
}

void waitForStone() {
  while (true) {
    parkClose();
    waitForPress();
    if (scanRings()) return;
    nxtDisplayCenteredTextLine(3, "No new stone");
    PlaySound(soundLowBuzz);
  }
}

void playAndCheck() {
  playMove();
  for (int tries = 0; tries < 3; tries++) {
    eyeTo(lastX, lastY);
    rest(300);
    if (SensorValue[EYE] == REDCOLOR) return;
    goTo(lastX, lastY);
    releaseBall();
  }
}

task main() {
  setUp();
  while (result() == PLAYING) {
    playAndCheck();
    if (result() == PLAYING) waitForStone();
  }
  showResult();
  rest(3000);
}
