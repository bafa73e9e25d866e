// While it waits it blips and shuffles along row 0 every 6 s, with a task latching the button.
#include "encoder.h"
#include "play.h"

bool pressed;

task watchButton() {
  while (SensorValue[BUTTON] == 0) rest(10);
  pressed = true;
}

task main() {
  setUp();
  playMove();
  while (result() == PLAYING) {
    pressed = false;
    StartTask(watchButton);
    park();
    ClearTimer(T1);
    while (!pressed) {
      if (time1[T1] > 6000) {
        PlaySound(soundBlip);
        goTo(4 + random(3), 0);
        ClearTimer(T1);
      }
      rest(30);
    }
    if (scanRings() && result() == PLAYING) playMove();
  }
  showResult();
  rest(3000);
}
