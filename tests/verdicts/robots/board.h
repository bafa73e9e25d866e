// The rules and the choice of move. Columns and rows count from 1.
#pragma once

#ifndef N
#define N 10
#endif
#ifndef ATTACK
#define ATTACK 3  // The weight of the robot's own lines; the human's weigh 2.
#endif

typedef enum { EMPTY, ROBOT, HUMAN } Stone;
typedef enum { PLAYING, WON, LOST, DRAWN } Result;

byte board[N + 1][N + 1];
int stones = 0;
int lastX = (N + 1) / 2, lastY = (N + 1) / 2;
int moveX, moveY;

bool onBoard(int x, int y) { return x >= 1 && x <= N && y >= 1 && y <= N; }

void record(int x, int y, Stone who) {
  board[x][y] = who;
  lastX = x;
  lastY = y;
  stones++;
}

int ray(int x, int y, int dx, int dy, int who) {
  int n = 0;
  while (onBoard(x + dx, y + dy) && board[x + dx][y + dy] == who) { x += dx; y += dy; n++; }
  return n;
}

// The length of the line that a stone at (x, y) is, or would be, part of.
int length(int x, int y, int dx, int dy, int who) {
  return 1 + ray(x, y, dx, dy, who) + ray(x, y, -dx, -dy, who);
}

bool lastStoneMakes(int n, int who) {
  if (length(lastX, lastY, 1, 0, who) >= n) return true;
  if (length(lastX, lastY, 0, 1, who) >= n) return true;
  if (length(lastX, lastY, 1, 1, who) >= n) return true;
  return length(lastX, lastY, 1, -1, who) >= n;
}

Result result() {
  int who = board[lastX][lastY];
  if (who == ROBOT && lastStoneMakes(5, ROBOT)) return WON;
  if (who == HUMAN && lastStoneMakes(5, HUMAN)) return LOST;
  if (stones == N * N) return DRAWN;
  return PLAYING;
}

const long WORTH[6] = {0, 0, 10, 60, 500, 20000};

long worth(int x, int y, int dx, int dy) {
  int mine = length(x, y, dx, dy, ROBOT), yours = length(x, y, dx, dy, HUMAN);
  return ATTACK * WORTH[mine > 5 ? 5 : mine] + 2 * WORTH[yours > 5 ? 5 : yours];
}

// Sets moveX and moveY. Cells near the centre win ties.
void chooseMove() {
  long best = -1000;
  for (int x = 1; x <= N; x++) for (int y = 1; y <= N; y++) {
    if (board[x][y] != EMPTY) continue;
    long score = worth(x, y, 1, 0) + worth(x, y, 0, 1) + worth(x, y, 1, 1) + worth(x, y, 1, -1);
    score -= abs(x - (N + 1) / 2) + abs(y - (N + 1) / 2);
    if (score > best) { best = score; moveX = x; moveY = y; }
  }
}

void showResult() {
  if (result() == WON) nxtDisplayCenteredTextLine(3, "I win!");
  else if (result() == LOST) nxtDisplayCenteredTextLine(3, "You win!");
  else nxtDisplayCenteredTextLine(3, "A draw");
}
