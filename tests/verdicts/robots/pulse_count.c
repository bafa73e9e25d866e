// Lets the brick count button pulses, looks once a second, and goes home at the end.
#include "encoder.h"
#include "play.h"

task main() {
  setUp();
  SensorMode[BUTTON] = modePulseCount;
  playMove();
  while (result() == PLAYING) {
    ClearSensorValue(BUTTON);
    parkClose();
    while (SensorValue[BUTTON] == 0) rest(1000);
    if (scanRings() && result() == PLAYING) playMove();
  }
  goHome();
  showResult();
  rest(5000);
}
