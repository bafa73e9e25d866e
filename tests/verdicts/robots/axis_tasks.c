// Each axis has a task that counts pins towards a shared goal, and main idles for ever after the game.
#define OWN_GOTO
#include "pins.h"
#include "play.h"

int goalColumn = 1, goalRow = 0;

task driveX() {
  while (true) {
    int goal = goalColumn;
    countPins(motorA, PIN_X, atColumn - goal);
    atColumn = goal;
    wait1Msec(5);
  }
}

task driveY() {
  while (true) {
    int goal = goalRow;
    countPins(motorB, PIN_Y, goal - atRow);
    atRow = goal;
    wait1Msec(5);
  }
}

void goTo(int column, int row) {
  goalColumn = column;
  goalRow = row;
  while (atColumn != column || atRow != row) rest(10);
  rest(150);
}

task main() {
  setUp();
  StartTask(driveX);
  StartTask(driveY);
  playMove();
  while (result() == PLAYING) {
    park();
    waitForPress();
    if (scanRings() && result() == PLAYING) playMove();
  }
  showResult();
  while (true) alive();
}
