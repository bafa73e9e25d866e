// Reads each cell five times, and lights its lamp only while it scans.
#define OWN_EYE
#include "encoder.h"
#include "play.h"

bool seesGreen() {
  int votes = 0;
  for (int i = 0; i < 5; i++) {
    if (SensorValue[EYE] == GREENCOLOR) votes++;
    rest(30);
  }
  return votes >= 3;
}

task main() {
  setUp();
  playMove();
  while (result() == PLAYING) {
    SensorType[EYE] = sensorCOLORNONE;
    parkClose();
    waitForPress();
    SensorType[EYE] = sensorCOLORFULL;
    rest(500);
    if (scanRings() && result() == PLAYING) playMove();
  }
  showResult();
  while (nNxtButtonPressed != kEnterButton) rest(50);
}
