#pragma config(Sensor, S1, doneButton, sensorTouch)
#pragma config(Sensor, S2, eye,        sensorCOLORFULL)
#pragma config(Sensor, S3, xPinSwitch, sensorTouch)
#pragma config(Sensor, S4, yPinSwitch, sensorTouch)

// Plays gomoku on the NXT gantry, against a person.
//
// Keep the folder `parts` beside this file. Put the carriage on its home pins, fill the hopper
// and start the program. After each of your moves, press the button on port 1.
//
// It keeps to ROBOTC 3.x: no pointers, no recursion, and no function that both tasks call,
// because early versions give every local variable a fixed address.

// ---------------------------------------------------------------------------------------
// Your build
// ---------------------------------------------------------------------------------------

const int boardSize = 10;
const bool robotStarts = true;   // in a scenario, set game.first to match

// Red, green, blue or yellow, on a white board.
const int humanColour = GREENCOLOR;
const int robotColour = REDCOLOR;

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

// From where a switch closes to the middle of its pin: half a pin's width, less the play.
const int pinEdgeCounts = countsPerCell / 11;

// ---------------------------------------------------------------------------------------
// Tuning
// ---------------------------------------------------------------------------------------

const int xPower = 100;
const int yPower = 100;
const int dropperPower = 40;

// An axis slows to a creep so many counts before its last pin: about what it needs to stop.
const int creepCounts = 40;
const int creepPower = 15;

// A cell is read in passing from this near its middle. More is quicker, but blurs the colour.
const int glanceCounts = countsPerCell / 5;

// Milliseconds without turning after which the carriage is at rest, and a driven motor stuck.
const int settleTime = 30;
const int stallTime = 400;

// Seconds for which it keeps trying when something is wrong.
const int patience = 40;

// Whether it checks its place against the stones once more before each drop. That takes time, but
// a knock by a whole cell while it is choosing its move goes unnoticed without it.
const bool confirmsEachDrop = true;

// Where it expects the human to play, in percent. See parts/guess.h.
const int plansShare = 40;
const int touchesShare = 30;
const int followsShare = 15;
const int anywhereShare = 15;

// Rows that are left clear in front of the stones for the human's hand.
const int parkingRows = 3;

#include "parts/board.h"
#include "parts/trouble.h"
#include "parts/carriage.h"
#include "parts/eye.h"
#include "parts/place.h"
#include "parts/guess.h"
#include "parts/scan.h"
#include "parts/dropper.h"

// ---------------------------------------------------------------------------------------
// Turns
// ---------------------------------------------------------------------------------------

int winner = EMPTY;

void play(int x, int y, int player)
{
  putStone(x, y, player);
  if (makesFive(x, y, player))
    winner = player;
  noteProgress();
}

void acceptHumanStone()
{
  PlaySound(soundBeepBeep);
  nxtDisplayTextLine(3, "You: %c%d", 'a' + humanX - 1, humanY);
  play(humanX, humanY, HUMAN);
}

bool isOver()
{
  return winner != EMPTY || stoneCount == boardSize * boardSize;
}

void robotTurn()
{
  nxtDisplayTextLine(0, "My move");
  while (!isOver())
  {
    chooseMove();
    nxtDisplayTextLine(2, "Me:  %c%d", 'a' + robotX - 1, robotY);
    if (dropBall())
    {
      play(robotX, robotY, ROBOT);
      return;
    }
    // The cell holds a stone that the human played out of turn.
    humanX = robotX;
    humanY = robotY;
    acceptHumanStone();
  }
}

int parkingRow()
{
  int row = boardSize / 2 - parkingRows;
  bool isFirst = true;
  for (int y = 1; y <= boardSize && isFirst; y++)
  {
    for (int x = 1; x <= boardSize; x++)
    {
      if (board[x][y] != EMPTY)
      {
        row = y - parkingRows;
        isFirst = false;
      }
    }
  }
  return row < homeY ? homeY : row;
}

// Gets out of the way, as near the likely replies as that allows, and thinks while it goes.
void park()
{
  int row = parkingRow();
  headFor(xAxis.target, row);
  guessReply();
  moveTo(likeliestX - eyeOffsetX, row);
  while (!isPlaceSure())
  {
    confirmPlace();
    moveTo(likeliestX - eyeOffsetX, row);
  }
  planScan();
}

void waitForPress()
{
  while (SensorValue[doneButton] == 1)
  {
    problem = "Button stuck";
    waitItOut();
  }
  nxtDisplayTextLine(0, "Your move");
  PlaySound(soundShortBlip);
  while (SensorValue[doneButton] == 0)
    wait1Msec(3);
  noteProgress();
}

void humanTurn()
{
  while (true)
  {
    park();
    waitForPress();
    nxtDisplayTextLine(0, "Looking");
    nxtDisplayClearTextLine(3);
    if (findHumanStone())
      break;
    nxtDisplayTextLine(3, "No new stone");
    PlaySound(soundLowBuzz);
  }
  acceptHumanStone();
}

task main()
{
  bFloatDuringInactiveMotorPWM = false;
  noteProgress();
  while (SensorValue[xPinSwitch] == 0 || SensorValue[yPinSwitch] == 0)
  {
    problem = "Put me at home";
    waitItOut();
  }
  startCarriage();
  startDropper();

  bool robotToMove = robotStarts;
  while (!isOver())
  {
    if (robotToMove)
      robotTurn();
    else
      humanTurn();
    robotToMove = !robotToMove;
  }

  if (winner == EMPTY)
    nxtDisplayTextLine(0, "A draw");
  else if (winner == HUMAN)
    nxtDisplayTextLine(0, "You win");
  else
    nxtDisplayTextLine(0, "I win");
  PlaySound(soundUpwardTones);
  moveTo(homeX, homeY);
  wait1Msec(3000);
}
