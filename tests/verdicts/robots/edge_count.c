// Waits for two more edges on a counter that it never clears, and tells the result by tones alone.
#include "encoder.h"
#include "play.h"

task main() {
  setUp();
  SensorMode[BUTTON] = modeEdgeCount;
  playMove();
  while (result() == PLAYING) {
    int edges = SensorValue[BUTTON];
    goHome();
    while (SensorValue[BUTTON] < edges + 2) rest(40);
    if (scanRows() && result() == PLAYING) playMove();
  }
  for (int i = 0; i < 4; i++) PlayTone(result() == WON ? 440 + 110 * i : 440 - 55 * i, 30);
  while (bSoundActive) rest(50);
}
