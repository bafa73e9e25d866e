// Dropping a ball, and seeing that it lands.

// The encoder when the vane is at rest, with a pocket under the hopper.
long vaneRest = 0;

// How often it has shaken the hopper because no ball came.
int shakes = 0;

long vaneCount()
{
  return nMotorEncoder[dropperMotor] * dropperDirection;
}

// The two switches and the colour under the sensor, as one number. At rest it should not change.
int surroundings()
{
  return SensorValue[xPinSwitch] + 2 * SensorValue[yPinSwitch] + 4 * glance();
}

// Set when the carriage seems to have been moved during a watched stroke.
bool wasBumped = false;

// False if the vane stalls on the way. A watched stroke also stops when the carriage is bumped.
bool turnVaneTo(long count, bool isWatched)
{
  long reached = vaneCount();
  int distance = count - reached;
  if (abs(distance) <= closeEnough)
    return true;

  int before = surroundings();
  int changes = 0;
  long turnedTime = nPgmTime;
  nMotorEncoderTarget[dropperMotor] = abs(distance);
  motor[dropperMotor] = dropperPower * dropperDirection * sgn(distance);
  while (nMotorRunState[dropperMotor] != runStateIdle && nPgmTime - turnedTime < stallTime)
  {
    if ((vaneCount() - reached) * sgn(distance) > 2)
    {
      reached = vaneCount();
      turnedTime = nPgmTime;
    }
    changes = isWatched && surroundings() != before ? changes + 1 : 0;
    if (changes == 3)
    {
      wasBumped = true;
      break;
    }
    wait1Msec(5);
  }
  motor[dropperMotor] = 0;
  distance = count - vaneCount();
  return abs(distance) < dropperCounts / 20;
}

// Turning back stirs the balls and releases none. A nudge forward frees one that is wedged.
void returnVane()
{
  while (!turnVaneTo(vaneRest, false))
  {
    problem = "Dropper stuck";
    waitItOut();
    turnVaneTo(vaneCount() + dropperCounts / 6, false);
  }
}

void shakeHopper()
{
  vaneRest -= dropperCounts;
  returnVane();
}

void startDropper()
{
  nMotorEncoder[dropperMotor] = 0;
  nMotorPIDSpeedCtrl[dropperMotor] = mtrSpeedReg;
  // This loads the vane's pocket.
  shakeHopper();
}

// What the robot's cell holds. Anything but a plain answer is read twice, with the place and the
// sensor checked in between: a wrong "empty" after a stroke would mean a second ball.
int checkTarget()
{
  while (true)
  {
    if (!isPlaceSure())
      confirmPlace();
    int seen = lookAt(robotX, robotY);
    bool isUntried = board[robotX][robotY] == EMPTY;
    if (seen == (isUntried ? EMPTY : ROBOT) && isPlaceSure())
      return seen;
    if (!confirmPlace())
      continue;
    if (seen == (isUntried ? HUMAN : EMPTY) && lookAt(robotX, robotY) == seen)
      return seen;
    problem = "Cannot see";
    waitItOut();
  }
  return UNSURE;
}

// False if it was broken off.
bool makeStroke()
{
  board[robotX][robotY] = PERHAPS_ROBOT;
  wasBumped = false;
  turnVaneTo(vaneRest + dropperCounts, true);
  returnVane();
  if (wasBumped)
  {
    problem = "Keep me still";
    waitItOut();
  }
  return !wasBumped;
}

// Plays on robotX, robotY. False if the human has a stone there. The button is left alone
// meanwhile, even during a refill: the robot still has its move to make.
bool dropBall()
{
  int strokes = 0;
  int seen = checkTarget();
  while (seen == EMPTY)
  {
    if (strokes >= 2)
    {
      problem = "Refill hopper";
      waitItOut();
    }
    if (strokes > 0)
    {
      shakes++;
      shakeHopper();
    }
    int knocksBefore = knocks;
    if (confirmsEachDrop || !isPlaceSure())
      confirmPlace();
    moveTo(robotX, robotY);
    if (knocks == knocksBefore && isPlaceSure() && makeStroke())
      strokes++;
    seen = checkTarget();
  }
  return seen == ROBOT;
}
