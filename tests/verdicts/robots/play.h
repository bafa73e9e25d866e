// Scanning, dropping and parking, on top of any goTo.
// Define OWN_EYE to supply another seesGreen, or OWN_VANE to supply another releaseBall.
#pragma once
#include "board.h"

#ifndef OWN_EYE
bool seesGreen() { return SensorValue[EYE] == GREENCOLOR; }
#endif

#ifndef OWN_VANE
void releaseBall() {
  turnTo(motorC, 350, 40);
  turnTo(motorC, 0, 40);
}
#endif

// The colour sensor trails the dropper by one column.
void eyeTo(int x, int y) { goTo(x + 1, y); }

bool tryCell(int x, int y) {
  if (!onBoard(x, y) || board[x][y] != EMPTY) return false;
  eyeTo(x, y);
  if (!seesGreen()) return false;
  record(x, y, HUMAN);
  return true;
}

// Searches in growing squares around the latest stone.
bool scanRings() {
  int cx = lastX, cy = lastY, i;
  if (tryCell(cx, cy)) return true;
  for (int r = 1; r < N; r++) {
    for (i = -r; i < r; i++) if (tryCell(cx + i, cy - r)) return true;
    for (i = -r; i < r; i++) if (tryCell(cx + r, cy + i)) return true;
    for (i = -r; i < r; i++) if (tryCell(cx - i, cy + r)) return true;
    for (i = -r; i < r; i++) if (tryCell(cx - r, cy - i)) return true;
  }
  return false;
}

bool scanRows() {
  for (int row = 1; row <= N; row++)
    for (int i = 1; i <= N; i++)
      if (tryCell(row % 2 == 1 ? i : N + 1 - i, row)) return true;
  return false;
}

void dropAt(int x, int y) {
  goTo(x, y);
  releaseBall();
  record(x, y, ROBOT);
}

void playMove() {
  chooseMove();
  dropAt(moveX, moveY);
}

void goHome() { goTo(1, 0); }

void park() { goTo(lastX, 0); }

// Backs off only as far as the human needs: three rows in front of the lowest stone.
void parkClose() {
  int lowest = N;
  for (int x = 1; x <= N; x++) for (int y = 1; y < lowest; y++) if (board[x][y] != EMPTY) lowest = y;
  goTo(lastX, lowest > 3 ? lowest - 3 : 0);
}
