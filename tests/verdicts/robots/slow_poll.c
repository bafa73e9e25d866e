// Polls the button every 300 ms, and after the game keeps polling it but ignores it.
#include "encoder.h"
#include "play.h"

task main() {
  setUp();
  travelPower = 50;
  playMove();
  parkClose();
  while (true) {
    rest(300);
    if (SensorValue[BUTTON] == 0 || result() != PLAYING) continue;
    if (scanRings() && result() == PLAYING) playMove();
    parkClose();
    if (result() != PLAYING) showResult();
  }
}
