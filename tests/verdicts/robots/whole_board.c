// Reads every cell at every turn, taken or not, and compares the board with its memory.
#include "encoder.h"
#include "play.h"

bool survey() {
  int found = 0, newX, newY;
  for (int x = 1; x <= N; x++) for (int i = 1; i <= N; i++) {
    int y = x % 2 == 1 ? i : N + 1 - i;
    eyeTo(x, y);
    if (seesGreen() && board[x][y] == EMPTY) { found++; newX = x; newY = y; }
  }
  if (found == 1) record(newX, newY, HUMAN);
  return found == 1;
}

task main() {
  setUp();
  playMove();
  while (result() == PLAYING) {
    goHome();
    waitForPress();
    if (survey() && result() == PLAYING) playMove();
  }
  showResult();
  goHome();
}
