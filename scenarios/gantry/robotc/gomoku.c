#pragma config(Sensor, S1, doneButton, sensorTouch)
#pragma config(Sensor, S2, eye,        sensorCOLORFULL)
#pragma config(Sensor, S3, xPinSwitch, sensorTouch)
#pragma config(Sensor, S4, yPinSwitch, sensorTouch)

// Plays gomoku on the NXT gantry, against a person.
//
// Put the carriage on its home pins, fill the hopper and start the program. After each of
// your moves, press the button on port 1.
//
// It keeps to ROBOTC 3.x: no pointers, no recursion, and one task, because early versions
// give every local variable a fixed address.

// ---------------------------------------------------------------------------------------
// Your build
// ---------------------------------------------------------------------------------------

const int boardSize = 10;
const bool robotStarts = true;   // in a scenario, set game.first to match
const int humanColour = GREENCOLOR;

const tMotor xMotor = motorA;
const tMotor yMotor = motorB;
const tMotor dropperMotor = motorC;

// The sign of the power that moves towards higher numbers, or releases a ball.
const int xDirection = -1;
const int yDirection = 1;
const int dropperDirection = 1;

// Pins are numbered like the columns and rows. Row 0 is in front of the board.
const int homeX = 1;
const int homeY = 0;

// Cells from the dropper to the colour sensor.
const int eyeOffsetX = -1;
const int eyeOffsetY = 0;

const int countsPerCell = 225;
const int dropperCounts = 350;

// ---------------------------------------------------------------------------------------
// Tuning
// ---------------------------------------------------------------------------------------

const int xPower = 90;
const int yPower = 90;
const int dropperPower = 40;

// Milliseconds for the carriage to roll to a stop. The lamp is also dim while motors pull.
const int settleTime = 100;

// Milliseconds after which a motor that has not got there counts as stuck.
const int pinTimeLimit = 3000;
const int strokeTimeLimit = 5000;

// Cells from a stone, along a line, that are searched before the rest of the board.
const int scanReach = 2;

// Rows that are left clear in front of the stones for the human's hand.
const int parkingRows = 3;

// ---------------------------------------------------------------------------------------
// State
// ---------------------------------------------------------------------------------------

const int EMPTY = 0;
const int ROBOT = 1;
const int HUMAN = 2;
const int OFF_BOARD = 3;

typedef struct
{
  tMotor drive;
  tSensors pinSwitch;
  int power;        // signed, for moving up
  int at;           // the last pin that it met
  int target;
  bool wasPressed;
  long pinCount;    // the encoder at that pin
  long pinTime;
} TAxis;

TAxis xAxis;
TAxis yAxis;

// Indexed from 1, like the pins.
byte board[boardSize + 1][boardSize + 1];
int stoneCount = 0;

// The latest move of each side.
int humanX = 0;
int humanY = 0;
int robotX = 0;
int robotY = 0;

// Why the program stopped early; empty while all is well.
string trouble = "";

// The four directions that a line can run in.
int lineX[4] = {1, 0, 1, 1};
int lineY[4] = {0, 1, 1, -1};

// What a cell is worth for joining so many stones in one direction.
int worthOfRun[5] = {0, 1, 4, 20, 100};

// ---------------------------------------------------------------------------------------
// Moving
// ---------------------------------------------------------------------------------------

// Set `trouble` first. This does not return.
void giveUp()
{
  motor[xMotor] = 0;
  motor[yMotor] = 0;
  motor[dropperMotor] = 0;
  nxtDisplayTextLine(0, "%s", trouble);
  PlaySound(soundException);
  // The screen is cleared when the program ends.
  wait1Msec(10000);
  StopAllTasks();
}

void setUpAxis(TAxis &axis, tMotor drive, tSensors pinSwitch, int power, int home)
{
  axis.drive = drive;
  axis.pinSwitch = pinSwitch;
  axis.power = power;
  axis.at = home;
  nMotorPIDSpeedCtrl[drive] = mtrSpeedReg;
}

void startAxis(TAxis &axis, int target)
{
  axis.target = target;
  axis.wasPressed = true;
  axis.pinCount = nMotorEncoder[axis.drive];
  axis.pinTime = nPgmTime;
  motor[axis.drive] = axis.power * sgn(target - axis.at);
}

// Counts a pin if the axis has come to one, and brakes at the last.
void followAxis(TAxis &axis)
{
  if (axis.at == axis.target)
    return;

  long travelled = nMotorEncoder[axis.drive] - axis.pinCount;
  if (travelled < 0)
    travelled = -travelled;
  bool pressed = SensorValue[axis.pinSwitch] == 1;

  // A contact within half a cell or so is the old pin: bouncing, or overrun and met again.
  if (pressed && !axis.wasPressed && travelled > countsPerCell / 9 * 5)
  {
    axis.at += sgn(axis.target - axis.at);
    axis.pinCount = nMotorEncoder[axis.drive];
    axis.pinTime = nPgmTime;
    if (axis.at == axis.target)
      motor[axis.drive] = 0;
  }
  else if (travelled > countsPerCell / 4 * 7)
  {
    trouble = "Pin not found";
    giveUp();
  }
  else if (nPgmTime - axis.pinTime > pinTimeLimit)
  {
    trouble = "Axis stuck";
    giveUp();
  }
  axis.wasPressed = pressed;
}

// Moves both axes at once, and returns when the dropper rests over that pin.
void moveTo(int x, int y)
{
  if (x == xAxis.at && y == yAxis.at)
    return;

  startAxis(xAxis, x);
  startAxis(yAxis, y);
  while (xAxis.at != x || yAxis.at != y)
  {
    followAxis(xAxis);
    followAxis(yAxis);
    wait1Msec(1);
  }
  wait1Msec(settleTime);
}

// One stroke of the vane: 1 is forward, -1 back.
void stroke(int direction)
{
  long began = nPgmTime;
  nMotorEncoderTarget[dropperMotor] = dropperCounts;
  motor[dropperMotor] = dropperPower * dropperDirection * direction;
  while (nMotorRunState[dropperMotor] != runStateIdle)
  {
    if (nPgmTime - began > strokeTimeLimit)
    {
      trouble = "Dropper stuck";
      giveUp();
    }
    wait1Msec(5);
  }
  motor[dropperMotor] = 0;
}

// ---------------------------------------------------------------------------------------
// The game
// ---------------------------------------------------------------------------------------

int stoneAt(int x, int y)
{
  if (x < 1 || x > boardSize || y < 1 || y > boardSize)
    return OFF_BOARD;
  return board[x][y];
}

void putStone(int x, int y, int player)
{
  board[x][y] = player;
  stoneCount++;
}

// The player's stones that touch a cell along one line, on both sides. More count as four.
int runThrough(int x, int y, int line, int player)
{
  int run = 0;
  for (int side = -1; side <= 1; side += 2)
  {
    int dx = side * lineX[line];
    int dy = side * lineY[line];
    for (int steps = 1; stoneAt(x + steps * dx, y + steps * dy) == player; steps++)
      run++;
  }
  if (run > 4)
    return 4;
  return run;
}

bool makesFive(int x, int y, int player)
{
  for (int line = 0; line < 4; line++)
  {
    if (runThrough(x, y, line, player) == 4)
      return true;
  }
  return false;
}

int worthOfCell(int x, int y, int player)
{
  int worth = 0;
  for (int line = 0; line < 4; line++)
    worth += worthOfRun[runThrough(x, y, line, player)];
  return worth;
}

// Takes the free cell that joins the most stones of one side: its own first, if equal.
void chooseMove()
{
  int bestWorth = -1;
  int bestX = (boardSize + 1) / 2;
  int bestY = bestX;
  for (int player = ROBOT; player <= HUMAN && stoneCount > 0; player++)
  {
    for (int x = 1; x <= boardSize; x++)
    {
      for (int y = 1; y <= boardSize; y++)
      {
        if (board[x][y] != EMPTY)
          continue;
        int worth = worthOfCell(x, y, player);
        if (worth > bestWorth)
        {
          bestWorth = worth;
          bestX = x;
          bestY = y;
        }
      }
    }
  }
  robotX = bestX;
  robotY = bestY;
}

// ---------------------------------------------------------------------------------------
// Finding the human's stone
// ---------------------------------------------------------------------------------------

bool isLikely(int x, int y)
{
  for (int line = 0; line < 4; line++)
  {
    for (int steps = -scanReach; steps <= scanReach; steps++)
    {
      int stone = stoneAt(x + steps * lineX[line], y + steps * lineY[line]);
      if (stone == ROBOT || stone == HUMAN)
        return true;
    }
  }
  return false;
}

// Snakes over the likely cells from the front, or over the others from the back, where the
// first search ends.
bool search(bool likely)
{
  for (int row = 1; row <= boardSize; row++)
  {
    int y = likely ? row : boardSize + 1 - row;
    for (int column = 1; column <= boardSize; column++)
    {
      int x = (y % 2 == 1) ? column : boardSize + 1 - column;
      if (board[x][y] != EMPTY || isLikely(x, y) != likely)
        continue;
      moveTo(x - eyeOffsetX, y - eyeOffsetY);
      if (SensorValue[eye] == humanColour)
      {
        humanX = x;
        humanY = y;
        return true;
      }
    }
  }
  return false;
}

// Backs away from the stones, staying in its column.
void park()
{
  int y = yAxis.at;
  for (int x = 1; x <= boardSize; x++)
  {
    for (int row = 1; row <= boardSize; row++)
    {
      if (board[x][row] != EMPTY && y > row - parkingRows)
        y = row - parkingRows;
    }
  }
  moveTo(xAxis.at, y < homeY ? homeY : y);
}

// ---------------------------------------------------------------------------------------
// Turns. Each says whether it made a five.
// ---------------------------------------------------------------------------------------

bool robotTurn()
{
  nxtDisplayTextLine(0, "My move");
  chooseMove();
  nxtDisplayTextLine(2, "Me:  %c%d", 'a' + robotX - 1, robotY);
  moveTo(robotX, robotY);
  stroke(1);
  stroke(-1);
  putStone(robotX, robotY, ROBOT);
  return makesFive(robotX, robotY, ROBOT);
}

bool humanTurn()
{
  park();
  nxtDisplayTextLine(0, "Your move");
  PlaySound(soundShortBlip);
  while (SensorValue[doneButton] == 0)
    wait1Msec(10);

  nxtDisplayTextLine(0, "Looking");
  if (!search(true))
  {
    if (!search(false))
    {
      trouble = "No new stone";
      giveUp();
    }
  }
  PlaySound(soundBeepBeep);
  nxtDisplayTextLine(3, "You: %c%d", 'a' + humanX - 1, humanY);
  putStone(humanX, humanY, HUMAN);
  return makesFive(humanX, humanY, HUMAN);
}

task main()
{
  bFloatDuringInactiveMotorPWM = false;
  nMotorPIDSpeedCtrl[dropperMotor] = mtrSpeedReg;
  setUpAxis(xAxis, xMotor, xPinSwitch, xPower * xDirection, homeX);
  setUpAxis(yAxis, yMotor, yPinSwitch, yPower * yDirection, homeY);

  while (SensorValue[xPinSwitch] == 0 || SensorValue[yPinSwitch] == 0)
  {
    nxtDisplayTextLine(0, "Put me at home");
    wait1Msec(500);
  }
  // The stroke back loads the vane's pocket.
  stroke(-1);

  bool robotToMove = robotStarts;
  bool won = false;
  while (!won && stoneCount < boardSize * boardSize)
  {
    if (robotToMove)
      won = robotTurn();
    else
      won = humanTurn();
    robotToMove = !robotToMove;
  }

  if (!won)
    nxtDisplayTextLine(0, "A draw");
  else if (robotToMove)
    nxtDisplayTextLine(0, "You win");
  else
    nxtDisplayTextLine(0, "I win");
  PlaySound(soundUpwardTones);
  moveTo(homeX, homeY);
  wait1Msec(3000);
}
