// Motion by counting pins, one axis after the other. Define OWN_GOTO to supply another goTo.
#pragma once
#include "brick.h"

int atColumn = 1, atRow = 0;

// The sign of `pins` gives the motor's direction.
void countPins(tMotor m, tSensors feeler, int pins) {
  for (int left = abs(pins); left > 0; left--) {
    motor[m] = sgn(pins) * (left > 1 ? 60 : 40);
    wait1Msec(200);  // This clears the last pin and its bounce.
    while (SensorValue[feeler] == 1) {}
    while (SensorValue[feeler] == 0) {}
    alive();
  }
  if (pins != 0) wait1Msec(25);  // The switch closes before the middle of the pin.
  motor[m] = 0;
}

#ifndef OWN_GOTO
void goTo(int column, int row) {
  countPins(motorB, PIN_Y, row - atRow);
  countPins(motorA, PIN_X, atColumn - column);
  atColumn = column;
  atRow = row;
  rest(150);
}
#endif
