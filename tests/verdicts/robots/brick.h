// Ports and small helpers. The carriage starts at column 1, row 0.
#pragma once

#define BUTTON S1
#define EYE S2
#define PIN_X S3
#define PIN_Y S4

void setUp() {
  SensorType[BUTTON] = sensorTouch;
  SensorType[EYE] = sensorCOLORFULL;
  SensorType[PIN_X] = sensorTouch;
  SensorType[PIN_Y] = sensorTouch;
  wait1Msec(400);  // The colour sensor needs time to start.
}

// Waits without letting the brick's sleep timer run on.
void rest(long ms) {
  alive();
  wait1Msec(ms);
}

void waitForPress() {
  while (SensorValue[BUTTON] == 0) rest(20);
}

// Starts a measured move and returns at once. The sign of `counts` gives the direction.
void startTurn(tMotor m, long counts, int power) {
  if (abs(counts) < 8) return;
  nMotorEncoderTarget[m] = abs(counts);
  motor[m] = sgn(counts) * power;
}

void finishTurn(tMotor m) {
  while (nMotorRunState[m] == runStateRunning) rest(2);
  motor[m] = 0;
}

void turnTo(tMotor m, long count, int power) {
  startTurn(m, count - nMotorEncoder[m], power);
  finishTurn(m);
}
