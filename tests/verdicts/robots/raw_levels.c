// Never asks for a colour's name: it compares the converter's levels, and reads the button raw.
#define OWN_EYE
#include "encoder.h"
#include "play.h"

bool seesGreen() {
  short level[4];
  getColorSensorData(EYE, colorAtoD, level);
  long red = level[0] - level[3], green = level[1] - level[3], blue = level[2] - level[3];
  return 10 * green > 12 * red && 10 * green > 12 * blue;
}

task main() {
  setUp();
  playMove();
  while (result() == PLAYING) {
    park();
    while (SensorRaw[BUTTON] > 500) rest(15);
    if (scanRings() && result() == PLAYING) playMove();
  }
  showResult();
  rest(2000);
}
