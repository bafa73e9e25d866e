// Parks after every move, even the last, and then offers a new game that the button would start.
#include "encoder.h"
#include "play.h"

void playGame() {
  playMove();
  park();
  while (result() == PLAYING) {
    nxtDisplayCenteredTextLine(3, "Your move");
    waitForPress();
    nxtDisplayCenteredTextLine(3, "My move");
    if (scanRings() && result() == PLAYING) playMove();
    park();
  }
}

task main() {
  setUp();
  while (true) {
    playGame();
    showResult();
    nxtDisplayCenteredTextLine(5, "Clear the board,");
    nxtDisplayCenteredTextLine(6, "then press");
    waitForPress();
    eraseDisplay();
    memset(board, 0, sizeof(board));
    stones = 0;
  }
}
