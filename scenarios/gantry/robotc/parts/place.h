// Making sure of where the carriage is. After a knock by a whole cell, the pins and encoders
// notice nothing: only the stones show it. So this keeps a list of the ways in which the
// carriage may have been shifted, and strikes out those that a reading rules out.

// The likeliest come first, starting with no shift at all.
const int SHIFTS = 13;
const int ONE_CELL_SHIFTS = 5;
const int FURTHEST_SHIFT = 2;
int shiftX[SHIFTS] = {0, 1, -1, 0, 0, 1, 1, -1, -1, 2, -2, 0, 0};
int shiftY[SHIFTS] = {0, 0, 0, 1, -1, 1, -1, 1, -1, 0, 0, 2, -2};

// For each shift, the known stones that were seen where it would have them, or RULED_OUT.
const int RULED_OUT = -1;
int stonesMatched[SHIFTS];

// On the board: a cell that a ball was dropped on, and that may or may not hold it.
const int PERHAPS_ROBOT = 5;

// How often it has found itself shifted.
int knocks = 0;

// The cells read so far, by where it believed them to be, plus the furthest shift.
bool wasAsked[boardSize + 2 * FURTHEST_SHIFT + 1][boardSize + 2 * FURTHEST_SHIFT + 1];

void forgetPlace()
{
  for (int shift = 0; shift < SHIFTS; shift++)
    stonesMatched[shift] = 0;
  wasJolted = false;
}

// What the sensor should see at a cell, if the carriage has that shift.
int expectedAt(int x, int y, int shift)
{
  int stone = stoneAt(x + shiftX[shift], y + shiftY[shift]);
  return stone == OFF_BOARD ? EMPTY : stone;
}

void noteReading(int x, int y, int seen)
{
  for (int shift = 0; shift < SHIFTS && seen != UNSURE; shift++)
  {
    if (stonesMatched[shift] == RULED_OUT)
      continue;
    int expected = expectedAt(x, y, shift);
    // Any free cell may hold a stone that the human has just played.
    if (expected == PERHAPS_ROBOT || (expected == EMPTY && seen != ROBOT))
      continue;
    stonesMatched[shift] = seen == expected ? stonesMatched[shift] + 1 : RULED_OUT;
  }
}

// The next shift that is still possible, or SHIFTS.
int possibleShiftFrom(int shift)
{
  while (shift < SHIFTS && stonesMatched[shift] == RULED_OUT)
    shift++;
  return shift;
}

bool mayHitStop(int from, int to, int shifted, int lowest, int highest)
{
  return (to > from && to + shifted > highest) || (to < from && to + shifted < lowest);
}

// Whether the sensor can go to a cell without meeting an end stop, under any of the first so many
// shifts that is still possible. No shift at all always is: the readings may have been wrong.
bool isSafe(int x, int y, int shifts)
{
  for (int shift = 0; shift < shifts; shift++)
  {
    if (shift > 0 && stonesMatched[shift] == RULED_OUT)
      continue;
    if (mayHitStop(xAxis.target, x - eyeOffsetX, shiftX[shift], lowestX, highestX))
      return false;
    if (mayHitStop(yAxis.target, y - eyeOffsetY, shiftY[shift], lowestY, highestY))
      return false;
  }
  return true;
}

// The kinds of cell that `ask` can look for, besides one that tells a shift from a rival.
const int A_STONE = -1;
const int ANOTHER_COLOUR = -2;

// Whether EMPTY, ROBOT and HUMAN have been read.
bool wasSeen[3];

bool answers(int x, int y, int shift, int question)
{
  int expected = expectedAt(x, y, shift);
  if (question == A_STONE)
    return expected == ROBOT || expected == HUMAN;
  if (question == ANOTHER_COLOUR)
    return expected != PERHAPS_ROBOT && !wasSeen[expected];
  return expected != expectedAt(x, y, question);
}

// Reads the nearest cell that answers the question. False if there is none left.
bool ask(int shift, int question)
{
  const int risky = 100;
  // An end stop is risked only while nothing speaks for a knock.
  int bestCost = shift == 0 ? 2 * risky : risky;
  bool isFound = false;
  int bestX = 0;
  int bestY = 0;
  int fromX = eyeX();
  int fromY = eyeY();
  // The whole board, where that shift has it.
  for (int x = 1 - shiftX[shift]; x <= boardSize - shiftX[shift]; x++)
  {
    for (int y = 1 - shiftY[shift]; y <= boardSize - shiftY[shift]; y++)
    {
      int cost = stepsBetween(fromX, fromY, x, y);
      if (cost >= bestCost || wasAsked[x + FURTHEST_SHIFT][y + FURTHEST_SHIFT])
        continue;
      if (!answers(x, y, shift, question))
        continue;
      if (!isSafe(x, y, SHIFTS))
        cost += risky;
      if (cost < bestCost)
      {
        isFound = true;
        bestCost = cost;
        bestX = x;
        bestY = y;
      }
    }
  }
  if (!isFound)
    return false;

  wasAsked[bestX + FURTHEST_SHIFT][bestY + FURTHEST_SHIFT] = true;
  int seen = checkCell(bestX, bestY, expectedAt(bestX, bestY, shift));
  noteReading(bestX, bestY, seen);
  if (seen == UNSURE)
  {
    problem = "Cannot see";
    waitItOut();
  }
  else
    wasSeen[seen] = true;
  return true;
}

// A sensor that is stuck on one colour must not pass.
bool hasEyeProvedItself()
{
  if (wasSeen[EMPTY])
    return wasSeen[ROBOT] || wasSeen[HUMAN] || stoneCount == 0;
  return wasSeen[ROBOT] && wasSeen[HUMAN];
}

// Reads cells until one shift is left, and gives it; or SHIFTS if the readings make no sense.
int findShift()
{
  forgetPlace();
  memset(wasAsked, 0, sizeof(wasAsked));
  memset(wasSeen, 0, sizeof(wasSeen));
  while (!wasJolted)
  {
    int shift = possibleShiftFrom(0);
    if (shift == SHIFTS)
      break;
    int rival = possibleShiftFrom(shift + 1);
    int matched = stonesMatched[shift];
    // One misread stone can look like a knock, so a knock takes more proof.
    bool isProven = matched >= stoneCount || matched >= (shift == 0 ? 1 : 4);

    if (!isProven && (matched == 0 || rival == SHIFTS))
    {
      // If no other stone is in reach, those that matched will have to do.
      if (!ask(shift, A_STONE))
        stonesMatched[shift] = matched > 0 ? stoneCount : RULED_OUT;
    }
    else if (rival < SHIFTS)
    {
      if (stoneCount == 0 || !ask(shift, rival))
        stonesMatched[rival] = RULED_OUT;
    }
    else if (hasEyeProvedItself())
      return shift;
    else if (!ask(shift, ANOTHER_COLOUR))
      break;
  }
  return SHIFTS;
}

int setbacksWhenSure = 0;

// Whether nothing has gone wrong since the place was last confirmed.
bool isPlaceSure()
{
  return !wasJolted && setbacks == setbacksWhenSure;
}

// Returns once the place is sure. False if something was wrong, so that what was read before
// cannot be trusted.
bool confirmPlace()
{
  int setbacksBefore = setbacks;
  int shift = findShift();
  while (shift == SHIFTS)
  {
    problem = "Lost my place";
    waitItOut();
    shift = findShift();
  }
  setbacksWhenSure = setbacks;
  if (shift == 0)
    return setbacks == setbacksBefore;

  knocks++;
  travelTo(xAxis.target, yAxis.target);
  renumber(xAxis, shiftX[shift]);
  renumber(yAxis, shiftY[shift]);
  stonesMatched[0] = stonesMatched[shift];
  stonesMatched[shift] = RULED_OUT;
  return false;
}
