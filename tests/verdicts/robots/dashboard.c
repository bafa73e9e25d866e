// A task shows every sensor all the time, and the result stays on the screen for ever.
#include "encoder.h"
#include "play.h"

task showSensors() {
  while (true) {
    nxtDisplayTextLine(0, "btn %d col %d", SensorValue[BUTTON], SensorValue[EYE]);
    nxtDisplayTextLine(1, "pins %d %d", SensorValue[PIN_X], SensorValue[PIN_Y]);
    nxtDisplayTextLine(6, "%d %d", nMotorEncoder[motorA], nMotorEncoder[motorB]);
    nxtDisplayTextLine(7, "%d s", nPgmTime / 1000);
    rest(100);
  }
}

task main() {
  setUp();
  StartTask(showSensors);
  playMove();
  while (result() == PLAYING) {
    park();
    waitForPress();
    if (scanRings() && result() == PLAYING) playMove();
  }
  showResult();
  while (true) wait1Msec(1000);
}
