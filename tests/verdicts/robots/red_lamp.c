// Uses the red lamp alone, under which a green ball is darker than an empty cell measured at the start.
#define OWN_EYE
#include "encoder.h"
#include "play.h"

long emptyLevel;

bool seesGreen() { return 100 * (long)SensorValue[EYE] < 75 * emptyLevel; }

task main() {
  setUp();
  SensorType[EYE] = sensorCOLORRED;
  eyeTo(2, 2);
  rest(500);
  emptyLevel = SensorValue[EYE];
  playMove();
  while (result() == PLAYING) {
    park();
    waitForPress();
    if (scanRings() && result() == PLAYING) playMove();
  }
  showResult();
  rest(2000);
}
