#pragma config(Sensor, S3, pinSwitch, sensorTouch)

// Moves along the X axis three pins at a time, there and back. Two tasks never wait, so the one that
// watches the switch is blind for a while, and at full power it may stop beyond a narrow pin.

const int power = 90;
const int backingPower = 30;
const int pinsInAStep = 3;
const int lastPin = 10;

int at = 1;
int overruns = 0;

// Positive power moves towards column 1.
void step(int direction)
{
  motor[motorA] = -direction * power;
  for (int pin = 0; pin < pinsInAStep; pin++)
  {
    wait1Msec(20);
    while (SensorValue[pinSwitch] == 1) {}
    wait1Msec(20);
    while (SensorValue[pinSwitch] == 0) {}
  }
  motor[motorA] = 0;
  wait1Msec(400);
  if (SensorValue[pinSwitch] == 0)
  {
    overruns++;
    motor[motorA] = direction * backingPower;
    while (SensorValue[pinSwitch] == 0) {}
    motor[motorA] = 0;
    wait1Msec(400);
  }
  at += direction * pinsInAStep;
}

task showPlace()
{
  while (true)
    nxtDisplayTextLine(0, "Pin %d", at);
}

task showOverruns()
{
  while (true)
    nxtDisplayTextLine(1, "Overruns %d", overruns);
}

task main()
{
  StartTask(showPlace);
  StartTask(showOverruns);
  while (at < lastPin)
    step(1);
  while (at > 1)
    step(-1);
}
