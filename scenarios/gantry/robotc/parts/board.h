// The stones, and the choice of a move.

const int EMPTY = 0;
const int ROBOT = 1;
const int HUMAN = 2;
const int OFF_BOARD = 3;

// Indexed from 1, like the pins.
byte board[boardSize + 1][boardSize + 1];
int stoneCount = 0;

// Cells beside a stone. The others are worth nothing, and skipping them saves time.
bool touchesStone[boardSize + 2][boardSize + 2];

// The latest move of each side.
int humanX = 0;
int humanY = 0;
int robotX = 0;
int robotY = 0;

// The four directions that a line can run in.
int lineX[4] = {1, 0, 1, 1};
int lineY[4] = {0, 1, 1, -1};

// What a cell is worth for joining so many stones in one direction.
int worthOfRun[5] = {0, 1, 4, 20, 100};

// King's moves. Both axes run at once, so this is what the time of a journey follows.
int stepsBetween(int fromX, int fromY, int toX, int toY)
{
  int across = abs(toX - fromX);
  int along = abs(toY - fromY);
  return across > along ? across : along;
}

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
  for (int column = x - 1; column <= x + 1; column++)
  {
    for (int row = y - 1; row <= y + 1; row++)
      touchesStone[column][row] = true;
  }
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
  for (int line = 0; line < 4 && touchesStone[x][y]; line++)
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
