// Moving the carriage. A task of its own steers by the encoders, so that `main` can think on
// the way. Each pin corrects its encoder, so a skipped tooth or a missing pin does no harm.

// A switch that closes again within so many milliseconds is only bouncing.
const int bounceTime = 25;
// Counts from its target at which an axis is there.
const int closeEnough = 6;

// The last pins before the end stops.
const int lowestX = eyeOffsetX > 0 ? 1 - eyeOffsetX : 1;
const int lowestY = eyeOffsetY > 1 ? 1 - eyeOffsetY : homeY;
const int highestX = eyeOffsetX < 0 ? boardSize - eyeOffsetX : boardSize;
const int highestY = eyeOffsetY < 0 ? boardSize - eyeOffsetY : boardSize;

typedef struct
{
  tMotor drive;
  tSensors pinSwitch;
  int direction;
  int power;
  int at;             // the nearest pin
  int target;
  long position;      // in counts from pin 0
  long count;         // the encoder when it was last read
  bool isMoving;
  long pressedTime;   // when the switch was last closed
  long turnedTime;    // when the motor last turned
} TAxis;

TAxis xAxis;
TAxis yAxis;

// Both motors are off while this is set.
bool isStalled = false;

// Set when a pin was so far from its place that it may have been taken for its neighbour.
bool wasJolted = false;

// ---------------------------------------------------------------------------------------
// The steering task
// ---------------------------------------------------------------------------------------

int nearestPin(long position)
{
  return (position + sgn(position) * (countsPerCell / 2)) / countsPerCell;
}

// The switch has just closed, while the axis was going up (1) or down (-1).
void meetPin(TAxis &axis, int heading)
{
  long middle = axis.position + heading * pinEdgeCounts;
  long pin = nearestPin(middle);
  long error = middle - pin * countsPerCell;
  axis.position -= error;
  if (error > countsPerCell / 3 || error < -countsPerCell / 3)
    wasJolted = true;
}

void steer(TAxis &axis)
{
  long now = nPgmTime;
  int turned = nMotorEncoder[axis.drive] * axis.direction - axis.count;
  axis.count += turned;
  axis.position += turned;
  if (turned != 0)
    axis.turnedTime = now;

  if (SensorValue[axis.pinSwitch] == 1)
  {
    if (turned != 0 && now - axis.pressedTime > bounceTime)
      meetPin(axis, sgn(turned));
    axis.pressedTime = now;
  }
  axis.at = nearestPin(axis.position);

  long left = (long)axis.target * countsPerCell - axis.position;
  int heading = sgn(left);
  left *= heading;
  int power = axis.power;
  if (left <= closeEnough)
  {
    power = 0;
    axis.isMoving = now - axis.turnedTime < settleTime;
  }
  else if (now - axis.turnedTime > stallTime)
    isStalled = true;
  else if (left < creepCounts)
    power = creepPower;
  motor[axis.drive] = power * heading * axis.direction;
}

task steering()
{
  while (true)
  {
    if (xAxis.isMoving && !isStalled)
      steer(xAxis);
    if (yAxis.isMoving && !isStalled)
      steer(yAxis);
    if (isStalled)
    {
      motor[xMotor] = 0;
      motor[yMotor] = 0;
    }
    // This task runs all through the game, the human's turns too, so it keeps the brick awake.
    alive();
    wait1Msec(3);
  }
}

// ---------------------------------------------------------------------------------------
// For `main`
// ---------------------------------------------------------------------------------------

void setUpAxis(TAxis &axis, tMotor drive, tSensors pinSwitch, int direction, int power, int home)
{
  axis.drive = drive;
  axis.pinSwitch = pinSwitch;
  axis.direction = direction;
  axis.power = power;
  axis.at = home;
  axis.target = home;
  axis.position = (long)home * countsPerCell;
  nMotorEncoder[drive] = 0;
  nMotorPIDSpeedCtrl[drive] = mtrSpeedReg;
}

void startCarriage()
{
  setUpAxis(xAxis, xMotor, xPinSwitch, xDirection, xPower, homeX);
  setUpAxis(yAxis, yMotor, yPinSwitch, yDirection, yPower, homeY);
  StartTask(steering, kHighPriority);
}

void restartTimers(TAxis &axis)
{
  axis.pressedTime = nPgmTime;
  axis.turnedTime = nPgmTime;
}

void aimAxis(TAxis &axis, int target)
{
  if (target == axis.target)
    return;
  if (!axis.isMoving)
    restartTimers(axis);
  axis.target = target;
  axis.isMoving = true;
}

// Sends the dropper to a pin, and returns at once.
void headFor(int x, int y)
{
  aimAxis(xAxis, x);
  aimAxis(yAxis, y);
}

// An axis that is stuck just short of its last pin may be a cell out, and against the end stop.
// Supposing so takes it back inwards. If the cause was another, the stones will show it.
void suspectEndStop(TAxis &axis, int lowest, int highest)
{
  long left = (long)axis.target * countsPerCell - axis.position;
  int outwards = axis.target >= highest ? 1 : (axis.target <= lowest ? -1 : 0);
  if (stoneCount > 0 && left * outwards > closeEnough && left * outwards < countsPerCell * 3 / 4)
  {
    axis.position += outwards * countsPerCell;
    wasJolted = true;
  }
}

// One turn of a loop that waits for the carriage.
void letItRun()
{
  if (isStalled)
  {
    problem = "Axis stuck";
    waitItOut();
    suspectEndStop(xAxis, lowestX, highestX);
    suspectEndStop(yAxis, lowestY, highestY);
    restartTimers(xAxis);
    restartTimers(yAxis);
    isStalled = false;
  }
  wait1Msec(2);
}

bool isNear(TAxis &axis)
{
  long left = (long)axis.target * countsPerCell - axis.position;
  return !axis.isMoving || (left <= glanceCounts && left >= -glanceCounts);
}

void waitUntilNear()
{
  while (!isNear(xAxis) || !isNear(yAxis))
    letItRun();
}

void travelTo(int x, int y)
{
  headFor(x, y);
  while (xAxis.isMoving || yAxis.isMoving)
    letItRun();
}

// The pin to visit if an axis rests beside its own: the next one towards the middle.
int pinToTouch(TAxis &axis)
{
  if (SensorValue[axis.pinSwitch] == 1)
    return axis.target;
  return axis.target > boardSize / 2 ? axis.target - 1 : axis.target + 1;
}

// Returns when the dropper rests over that pin. An open switch there means that the pin is
// missing or the carriage has slipped; a trip to the next pin and back settles both.
void moveTo(int x, int y)
{
  travelTo(x, y);
  travelTo(pinToTouch(xAxis), pinToTouch(yAxis));
  travelTo(x, y);
}

// The carriage, at rest, is really so many pins further up than it thought.
void renumber(TAxis &axis, int pins)
{
  axis.at += pins;
  axis.target += pins;
  axis.position += (long)pins * countsPerCell;
}
