// Computes silently for 5 to 40 s above the stone that it found, longer as the board fills.
#include "encoder.h"
#include "play.h"

// The repeated search stands in for a deeper one.
void think() {
  long budget = stones > 18 ? 40000 : 1000 + (long)stones * 2000;
  ClearTimer(T2);
  while (time1[T2] < budget) {
    chooseMove();
    alive();
  }
}

task main() {
  setUp();
  dropAt(4, 6);
  while (result() == PLAYING) {
    parkClose();
    while (SensorValue[BUTTON] == 0) alive();
    if (!scanRings() || result() != PLAYING) continue;
    think();
    dropAt(moveX, moveY);
  }
  showResult();
  rest(10000);
}
