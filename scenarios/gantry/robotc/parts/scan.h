// Finding the human's stone. The sensor goes from each cell to a neighbour, and reads it without
// stopping. The step after that is chosen on the way.

// The odds of the cells that are still to be read, with a border of zeros.
int unread[boardSize + 2][boardSize + 2];

// The next cell to read, if there is one.
bool hasStep = false;
int stepX = 0;
int stepY = 0;

// Takes one step towards the cell with the best odds for its distance.
void chooseStep(int fromX, int fromY)
{
  int x, y;
  int goalX = 0;
  int goalY = 0;
  long bestRate = 0;
  for (x = 1; x <= boardSize; x++)
  {
    for (y = 1; y <= boardSize; y++)
    {
      if (unread[x][y] == 0)
        continue;
      // A cell with few unread neighbours counts for more: left behind, it would cost a journey.
      int urgency = 4;
      if (unread[x - 1][y] == 0) urgency++;
      if (unread[x + 1][y] == 0) urgency++;
      if (unread[x][y - 1] == 0) urgency++;
      if (unread[x][y + 1] == 0) urgency++;
      int steps = stepsBetween(fromX, fromY, x, y);
      long rate = (long)unread[x][y] * urgency * 100 / (steps > 0 ? steps : 1);
      if (rate > bestRate)
      {
        bestRate = rate;
        goalX = x;
        goalY = y;
      }
    }
  }
  hasStep = bestRate > 0;

  // Up to three neighbours are a step nearer. Go by the likeliest.
  stepX = fromX + sgn(goalX - fromX);
  stepY = fromY + sgn(goalY - fromY);
  int stepsLeft = stepsBetween(stepX, stepY, goalX, goalY);
  int bestOdds = 0;
  for (x = fromX - 1; x <= fromX + 1; x++)
  {
    for (y = fromY - 1; y <= fromY + 1; y++)
    {
      if (stoneAt(x, y) != EMPTY || stepsBetween(x, y, goalX, goalY) != stepsLeft)
        continue;
      if (unread[x][y] > bestOdds)
      {
        bestOdds = unread[x][y];
        stepX = x;
        stepY = y;
      }
    }
  }
}

// Starts afresh, from where the sensor is.
void planScan()
{
  for (int x = 1; x <= boardSize; x++)
  {
    for (int y = 1; y <= boardSize; y++)
      unread[x][y] = odds[x][y];
  }
  chooseStep(eyeX(), eyeY());
  forgetPlace();
}

// How a step or a scan ends.
const int NOTHING_NEW = 0;
const int FOUND = 1;
const int DISTURBED = 2;

// A cell did not look as expected in passing.
int lookCloser(int x, int y)
{
  int seen = lookAt(x, y);
  if (seen == board[x][y])
    return NOTHING_NEW;
  // This reads other cells, so a stone that is still there afterwards is no trick of the light.
  if (!confirmPlace())
    return DISTURBED;
  if (board[x][y] == EMPTY && lookAt(x, y) == HUMAN)
  {
    humanX = x;
    humanY = y;
    return FOUND;
  }
  // Either the stone was a misreading, or the carriage has been knocked just now.
  if (seen == HUMAN && !confirmPlace())
    return DISTURBED;
  chooseStep(eyeX(), eyeY());
  return NOTHING_NEW;
}

int takeStep()
{
  int x = stepX;
  int y = stepY;
  if (!isSafe(x, y, ONE_CELL_SHIFTS))
  {
    if (!confirmPlace())
      return DISTURBED;
    chooseStep(eyeX(), eyeY());
    return NOTHING_NEW;
  }

  headFor(x - eyeOffsetX, y - eyeOffsetY);
  bool isOnBoard = stoneAt(x, y) != OFF_BOARD;
  if (isOnBoard && unread[x][y] > 0)
  {
    unread[x][y] = 0;
    noteProgress();
  }
  chooseStep(x, y);
  waitUntilNear();
  if (wasJolted)
  {
    confirmPlace();
    return DISTURBED;
  }
  if (!isOnBoard)
    return NOTHING_NEW;
  if (glance() != board[x][y])
    return lookCloser(x, y);
  noteReading(x, y, board[x][y]);
  return NOTHING_NEW;
}

// Call planScan first. False if two whole scans show no new stone.
bool findHumanStone()
{
  int wholeScans = 0;
  for (int attempt = 0; attempt < 6; attempt++)
  {
    int result = NOTHING_NEW;
    while (hasStep && result == NOTHING_NEW)
      result = takeStep();
    if (result == FOUND)
      return true;
    if (result == NOTHING_NEW && confirmPlace())
      wholeScans++;
    if (wholeScans == 2)
      return false;
    planScan();
  }
  problem = "Cannot see";
  giveUp();
  return false;
}
