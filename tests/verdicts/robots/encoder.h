// Motion by encoder, both axes at once. Motor A runs backward towards higher columns.
#pragma once
#include "brick.h"

#define CELL 225

int travelPower = 70;

void goTo(int column, int row) {
  startTurn(motorA, (1 - column) * CELL - nMotorEncoder[motorA], travelPower);
  startTurn(motorB, row * CELL - nMotorEncoder[motorB], travelPower);
  finishTurn(motorA);
  finishTurn(motorB);
  rest(100);
}
