// Creeps onto its home pins and zeroes the encoders at every turn, stopping on row 0 as it does so.
#include "encoder.h"
#include "play.h"

void creepHome(tMotor m, tSensors feeler, int outward) {
  turnTo(m, outward * CELL / 2, 40);
  rest(300);
  nMotorEncoderTarget[m] = 0;
  motor[m] = -outward * 12;
  while (SensorValue[feeler] == 0) rest(1);
  long edge = nMotorEncoder[m];
  while (abs(nMotorEncoder[m] - edge) < 20) rest(1);
  motor[m] = 0;
  rest(300);
  nMotorEncoder[m] = 0;
}

void calibrate() {
  goTo(2, 1);
  creepHome(motorB, PIN_Y, 1);
  creepHome(motorA, PIN_X, -1);
}

task main() {
  setUp();
  calibrate();
  playMove();
  while (result() == PLAYING) {
    calibrate();
    waitForPress();
    if (scanRings() && result() == PLAYING) playMove();
  }
  calibrate();
  showResult();
  rest(2000);
}
