// Reading a cell. The lamp dims while the motors pull, and the brick then calls green black.
// So this goes by the balance of red, green and blue, which stays the same.

const int UNSURE = 4;

// The brightest channel must reach this for the balance to mean anything. It is a calibrated
// level, as `colorRaw` gives; `colorValue` would give per cent, which is too coarse.
const int leastLevel = 32;

int colourByBalance()
{
  short levels[4];
  getColorSensorData(eye, colorRaw, levels);
  int red = levels[0];
  int green = levels[1];
  int blue = levels[2];

  if (red < leastLevel && green < leastLevel && blue < leastLevel)
    return BLACKCOLOR;
  if (red > 2 * green && red > 2 * blue)
    return REDCOLOR;
  if (red > green && red > 2 * blue && 2 * green > 3 * blue)
    return YELLOWCOLOR;
  if (2 * green > 3 * red && 4 * green > 5 * blue)
    return GREENCOLOR;
  if (blue > 2 * red && 2 * blue > 3 * green)
    return BLUECOLOR;
  if (abs(red - green) < green / 7 && abs(blue - green) < green / 7)
    return WHITECOLOR;
  return BLACKCOLOR;
}

int stoneOfColour(int colour)
{
  if (colour == humanColour)
    return HUMAN;
  if (colour == robotColour)
    return ROBOT;
  return colour == WHITECOLOR ? EMPTY : UNSURE;
}

// What is under the sensor now, even in motion.
int glance()
{
  return stoneOfColour(colourByBalance());
}

// Stops over a cell and reads it until three readings in a row agree.
int lookAt(int x, int y)
{
  moveTo(x - eyeOffsetX, y - eyeOffsetY);
  int last = UNSURE;
  int alike = 0;
  for (int reading = 0; reading < 12; reading++)
  {
    int seen = glance();
    // At rest the brick's own verdict is worth having, as on a board that is not quite white.
    if (seen == UNSURE)
      seen = stoneOfColour(SensorValue[eye]);
    alike = seen == last ? alike + 1 : 1;
    last = seen;
    if (alike == 3 && seen != UNSURE)
      return seen;
    wait1Msec(6);
  }
  return UNSURE;
}

// Reads a cell in passing, and stops over it only if it is not as expected.
int checkCell(int x, int y, int expected)
{
  headFor(x - eyeOffsetX, y - eyeOffsetY);
  waitUntilNear();
  if (glance() == expected)
    return expected;
  return lookAt(x, y);
}

// The cell that the sensor is over, or on its way to.
int eyeX()
{
  return xAxis.target + eyeOffsetX;
}

int eyeY()
{
  return yAxis.target + eyeOffsetY;
}
