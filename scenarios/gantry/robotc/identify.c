#pragma config(Sensor, S2, eye,        sensorCOLORFULL)
#pragma config(Sensor, S3, xPinSwitch, sensorTouch)
#pragma config(Sensor, S4, yPinSwitch, sensorTouch)

// Measures the gantry, and prints a log for `boardbench fit` to the debug stream.
//
// Put the carriage on its home pins, clear the board, put one of your own stones on c2, and fill
// the hopper. Open the debug stream's window, run this, and save the window's text as a file.
// The stream holds little, so this prints only some 50 lines a second.

const tMotor xMotor = motorA;
const tMotor yMotor = motorB;
const tMotor dropperMotor = motorC;

// The sign of the power that moves towards higher numbers, or releases a ball.
const int xDirection = -1;
const int yDirection = 1;
const int dropperDirection = 1;

const int homeX = 1;
const int homeY = 0;
const int eyeOffsetX = -1;
const int eyeOffsetY = 0;
const int dropperCounts = 350;

string boardColour = "white";
string robotColour = "red";
string humanColour = "green";

// Each axis goes so many cells from home, and no further than this without meeting a pin.
const int cells = 8;
const int blindCounts = 560;

const int crossingPower = 25;
const int stallTime = 1000;
const int linePeriod = 20;

// Why it has stopped.
string ending = "";

void finish(const string why)
{
  motor[xMotor] = 0;
  motor[yMotor] = 0;
  motor[dropperMotor] = 0;
  nxtDisplayTextLine(0, why);
  ending = why;
  wait1Msec(3000);
  StopAllTasks();
}

void logPower(char axis, tMotor port, int power)
{
  // Without this the brick may switch itself off on the way.
  alive();
  long now = nPgmTime;
  motor[port] = power;
  writeDebugStreamLine("%d,%c,%d", now, axis, power);
}

void logCount(char axis, tMotor port)
{
  writeDebugStreamLine("%d,%c,,%d", nPgmTime, axis, nMotorEncoder[port]);
}

void logCountsFor(char axis, tMotor port, int time)
{
  long end = nPgmTime + time;
  while (nPgmTime + linePeriod / 2 < end)
  {
    logCount(axis, port);
    wait1Msec(linePeriod);
  }
}

void brake(char axis, tMotor port)
{
  logPower(axis, port, 0);
  logCountsFor(axis, port, 300);
}

// Over so many pins, logging the samples on either side of each edge. Gives the counts a cell.
int crossPins(char axis, tMotor port, tSensors pin, int way, int pins)
{
  int wasPressed = SensorValue[pin];
  int ends = 0;
  long firstEnd = 0;
  long lastEnd = nMotorEncoder[port];
  long lastCount = lastEnd;
  long lastTime = nPgmTime;
  long moved = nPgmTime;
  logPower(axis, port, way * crossingPower);
  while (ends < pins)
  {
    long now = nPgmTime;
    long count = nMotorEncoder[port];
    int isPressed = SensorValue[pin];
    if (isPressed != wasPressed)
    {
      if (lastTime >= moved)
        writeDebugStreamLine("%d,%c,,%d,%d", lastTime, axis, lastCount, wasPressed);
      writeDebugStreamLine("%d,%c,,%d,%d", now, axis, count, isPressed);
      if (!isPressed && (ends == 0 || abs(count - lastEnd) > 20))
      {
        ends++;
        lastEnd = count;
        if (ends == 2)
          firstEnd = count;
      }
    }
    if (count != lastCount)
      moved = now;
    if (now - moved > stallTime)
      finish("Axis blocked");
    if (abs(count - lastEnd) > blindCounts)
      finish("No pins felt");
    wasPressed = isPressed;
    lastCount = count;
    lastTime = now;
    wait1Msec(1);
  }
  brake(axis, port);
  return abs(lastEnd - firstEnd) / (pins - 2);
}

void turnTo(tMotor port, long count)
{
  long way = count - nMotorEncoder[port];
  if (way == 0)
    return;
  long end = nPgmTime + 3000 + 5 * abs(way);
  nMotorEncoderTarget[port] = abs(way);
  motor[port] = way > 0 ? 50 : -50;
  while (nMotorRunState[port] != runStateIdle)
  {
    if (nPgmTime > end)
      finish("Motor blocked");
    wait1Msec(10);
  }
  motor[port] = 0;
}

// Gives the counts a cell.
int measure(char axis, tMotor port, tSensors pin, int way)
{
  if (!SensorValue[pin])
    finish("Not at home");
  nMotorPIDSpeedCtrl[port] = mtrNoReg;
  writeDebugStreamLine("%d,%c,,,,%d", nPgmTime, axis, nAvgBatteryLevel);
  int pitch = crossPins(axis, port, pin, way, cells + 1);
  for (int power = 80; power >= 10; power = power * 3 / 5)
  {
    // No motor makes more than 11 counts a second for a unit of power.
    long time = (long)(cells - 1) * pitch * 1000 / (11 * power);
    for (int side = -1; side <= 1; side += 2)
    {
      logPower(axis, port, side * way * power);
      logCountsFor(axis, port, time < 500 ? time : 500);
      brake(axis, port);
    }
  }
  nMotorPIDSpeedCtrl[port] = mtrSpeedReg;
  return pitch;
}

int xPitch;
int yPitch;

void goTo(int x, int y)
{
  turnTo(xMotor, (long)xDirection * (x - homeX) * xPitch);
  turnTo(yMotor, (long)yDirection * (y - homeY) * yPitch);
}

void logColour(int x, int y, const string name)
{
  short levels[4];
  alive();
  goTo(x - eyeOffsetX, y - eyeOffsetY);
  wait1Msec(600);
  for (int reading = 0; reading < 40; reading++)
  {
    getColorSensorData(eye, colorRaw, levels);
    writeDebugStream("%d,x,,,,%d,", nPgmTime, nImmediateBatteryLevel);
    writeDebugStream("%s,%d,", name, levels[0]);
    writeDebugStreamLine("%d,%d,%d", levels[1], levels[2], levels[3]);
    wait1Msec(2 * linePeriod);
  }
}

task main()
{
  bFloatDuringInactiveMotorPWM = false;
  writeDebugStreamLine("# boardbench log 1");
  // A string holds only 19 characters in ROBOTC 3.x.
  writeDebugStream("time (ms),axis,");
  writeDebugStream("power,count,pin,");
  writeDebugStream("battery (mV),");
  writeDebugStream("surface,red,green,");
  writeDebugStreamLine("blue,blank");
  xPitch = measure('x', xMotor, xPinSwitch, xDirection);
  yPitch = measure('y', yMotor, yPinSwitch, yDirection);
  logColour(1, 2, boardColour);
  goTo(2, 2);
  turnTo(dropperMotor, dropperDirection * dropperCounts);
  turnTo(dropperMotor, 0);
  logColour(2, 2, robotColour);
  logColour(3, 2, humanColour);
  goTo(homeX, homeY);
  finish("Measured");
}
