/*
 * Othello on an 8x8 matrix of red and green LEDs, for the ATmega16.
 *
 * You are red, and move first. The arrows move the orange cursor, and SET plays there if the move
 * is legal. The computer is green. RESET starts a new game, in your turn or after the last move.
 */
#include "panel.h"
#include "rules.h"

/* The computer waits this long, so that you can see what your own move has flipped. */
#define REPLY_PAUSE_MS 400

static int8_t cursor_x, cursor_y;

static void move_cursor(uint8_t presses)
{
    if (presses & LEFT && cursor_x > 0) {
        cursor_x--;
    }
    if (presses & RIGHT && cursor_x < SIZE - 1) {
        cursor_x++;
    }
    if (presses & UP && cursor_y > 0) {
        cursor_y--;
    }
    if (presses & DOWN && cursor_y < SIZE - 1) {
        cursor_y++;
    }
}

static uint8_t wait_for_presses(void)
{
    uint8_t presses;
    while ((presses = take_presses()) == 0) {
        wait_ms(1);
    }
    return presses;
}

/* Returns false if the player has pressed RESET instead of moving. */
static bool human_turn(void)
{
    take_presses(); /* Forgets any from the computer's turn. */
    for (;;) {
        Grid picture = board;
        picture.at[cursor_y][cursor_x] = ORANGE;
        show(&picture);

        uint8_t presses = wait_for_presses();
        if (presses & RESET) {
            return false;
        }
        move_cursor(presses);
        if (presses & SET && count_flips(RED, cursor_x, cursor_y) > 0) {
            play(RED, cursor_x, cursor_y);
            return true;
        }
    }
}

/* Plays the move with the highest score: the discs that it flips, plus the worth of its cell. */
static void computer_turn(void)
{
    /* By row and by column. An edge is good, and the cell beside it gives the edge away. */
    static const int8_t WORTH[SIZE] = {4, -2, 2, 0, 0, 2, -2, 4};
    int8_t best_score = INT8_MIN, best_x = 0, best_y = 0;
    for (int8_t y = 0; y < SIZE; y++) {
        for (int8_t x = 0; x < SIZE; x++) {
            uint8_t flips = count_flips(GREEN, x, y);
            int8_t score = flips + WORTH[x] + WORTH[y];
            if (flips > 0 && score > best_score) {
                best_score = score;
                best_x = x;
                best_y = y;
            }
        }
    }
    wait_ms(REPLY_PAUSE_MS);
    play(GREEN, best_x, best_y);
}

static void play_game(void)
{
    set_up_board();
    cursor_x = cursor_y = 0;
    for (uint8_t player = RED; can_move(RED) || can_move(GREEN); player = opponent_of(player)) {
        if (!can_move(player)) {
            continue; /* A player with no legal move passes. */
        }
        if (player == GREEN) {
            computer_turn();
        } else if (!human_turn()) {
            return;
        }
        show(&board);
    }
    while (!(wait_for_presses() & RESET)) {
        /* The final board stays on the matrix. */
    }
}

int main(void)
{
    start_panel();
    for (;;) {
        play_game();
    }
}
