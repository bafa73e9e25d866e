// Finds its way by counting pins with busy waits, and never reads an axis encoder.
#include "pins.h"
#include "play.h"

task main() {
  setUp();
  playMove();
  while (result() == PLAYING) {
    parkClose();
    while (!SensorValue(BUTTON)) alive();
    if (scanRings() && result() == PLAYING) playMove();
  }
  showResult();
  goHome();
}
