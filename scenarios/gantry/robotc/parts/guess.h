// Where the human is likely to play. No one rule fits every opponent, so four habits each get a
// share of the odds. The last, to play anywhere, makes sure that every free cell has some.

// In parts of 10,000.
int odds[boardSize + 1][boardSize + 1];
int likeliestX = 0;

// How much one habit likes each cell.
int appeal[boardSize + 1][boardSize + 1];

// What a row of five is worth to the only side in it, by the stones that it has there.
int worthOfRoom[6] = {0, 1, 4, 14, 100, 0};

// Builds and blocks the rows of five that have room.
void ratePlans()
{
  for (int line = 0; line < 4; line++)
  {
    int dx = lineX[line];
    int dy = lineY[line];
    int lastY = dy > 0 ? boardSize - 4 : boardSize;
    for (int x = 1; x + 4 * dx <= boardSize; x++)
    {
      for (int y = dy < 0 ? 5 : 1; y <= lastY; y++)
      {
        int humans = 0;
        int robots = 0;
        for (int step = 0; step < 5; step++)
        {
          int stone = board[x + step * dx][y + step * dy];
          if (stone == HUMAN)
            humans++;
          else if (stone == ROBOT)
            robots++;
        }
        if ((humans == 0) == (robots == 0))
          continue;
        int worth = 5 * worthOfRoom[humans] + 4 * worthOfRoom[robots];
        for (int along = 0; along < 5; along++)
          appeal[x + along * dx][y + along * dy] += worth;
      }
    }
  }
}

// Lengthens or caps the longest row, with room or without.
void rateTouches()
{
  for (int x = 1; x <= boardSize; x++)
  {
    for (int y = 1; y <= boardSize; y++)
    {
      if (board[x][y] != EMPTY)
        continue;
      int own = worthOfCell(x, y, HUMAN);
      int other = worthOfCell(x, y, ROBOT);
      appeal[x][y] = own > other ? 3 * own + other : 3 * other + own;
    }
  }
}

// Answers near a stone; before there is one, near the middle.
void rateFollowing(int stoneX, int stoneY)
{
  if (stoneX == 0)
  {
    stoneX = (boardSize + 1) / 2;
    stoneY = stoneX;
  }
  for (int x = 1; x <= boardSize; x++)
  {
    for (int y = 1; y <= boardSize; y++)
      appeal[x][y] = 120 / (1 + stepsBetween(stoneX, stoneY, x, y));
  }
}

// Shares so many percent of the odds among the free cells by their appeal, and clears that.
void addHabit(int percent)
{
  int x, y;
  int most = 1;
  for (x = 1; x <= boardSize; x++)
  {
    for (y = 1; y <= boardSize; y++)
    {
      if (board[x][y] != EMPTY)
        appeal[x][y] = 0;
      else if (appeal[x][y] > most)
        most = appeal[x][y];
    }
  }

  // Players take their best move far more often than its lead suggests: hence the cube.
  long total = 1;
  for (x = 1; x <= boardSize; x++)
  {
    for (y = 1; y <= boardSize; y++)
    {
      int part = (long)appeal[x][y] * 30 / most;
      appeal[x][y] = part * part * part;
      total += appeal[x][y];
    }
  }

  for (x = 1; x <= boardSize; x++)
  {
    for (y = 1; y <= boardSize; y++)
      odds[x][y] += (long)appeal[x][y] * percent * 100 / total;
  }
  memset(appeal, 0, sizeof(appeal));
}

void guessReply()
{
  int x, y;
  int anywhere = 1 + anywhereShare * 100 / (boardSize * boardSize - stoneCount);
  for (x = 1; x <= boardSize; x++)
  {
    for (y = 1; y <= boardSize; y++)
      odds[x][y] = board[x][y] == EMPTY ? anywhere : 0;
  }
  ratePlans();
  addHabit(plansShare);
  rateTouches();
  addHabit(touchesShare);
  rateFollowing(humanX, humanY);
  addHabit(followsShare / 2);
  rateFollowing(robotX, robotY);
  addHabit(followsShare / 2);

  int most = 0;
  for (x = 1; x <= boardSize; x++)
  {
    for (y = 1; y <= boardSize; y++)
    {
      if (odds[x][y] > most)
      {
        most = odds[x][y];
        likeliestX = x;
      }
    }
  }
}
