// Goes home after the scan, thinks there for 15 s with a task reading the button, and then replies.
#include "encoder.h"
#include "play.h"

int button;

task readButton() {
  while (true) {
    button = SensorValue[BUTTON];
    rest(25);
  }
}

task main() {
  setUp();
  StartTask(readButton);
  playMove();
  while (result() == PLAYING) {
    goHome();
    while (button == 0) EndTimeSlice();
    if (!scanRings()) continue;
    goHome();
    rest(15000);
    if (result() == PLAYING) playMove();
  }
  goHome();
  showResult();
  rest(4000);
}
