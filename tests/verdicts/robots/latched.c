// A task latches the button for the whole game, and StopAllTasks ends the program.
#include "encoder.h"
#include "play.h"

bool pressed = false;

task watchButton() {
  while (true) {
    if (SensorValue[BUTTON] == 1) pressed = true;
    rest(10);
  }
}

void stopIfOver() {
  if (result() == PLAYING) return;
  showResult();
  PlaySound(result() == WON ? soundUpwardTones : soundDownwardTones);
  wait1Msec(2000);
  StopAllTasks();
}

task main() {
  setUp();
  StartTask(watchButton);
  while (true) {
    playMove();
    stopIfOver();
    do {
      pressed = false;
      park();
      while (!pressed) wait1Msec(50);
    } while (!scanRings());
    stopIfOver();
  }
}
