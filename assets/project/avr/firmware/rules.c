#include "rules.h"

#define DIRECTIONS 8

/* Clockwise from straight up. The rows count downwards, so a step up is -1. */
static const int8_t STEP_X[DIRECTIONS] = {0, 1, 1, 1, 0, -1, -1, -1};
static const int8_t STEP_Y[DIRECTIONS] = {-1, -1, 0, 1, 1, 1, 0, -1};

Grid board;

void set_up_board(void)
{
    board = (Grid){.at = {[3] = {[3] = GREEN, RED}, [4] = {[3] = RED, GREEN}}};
}

uint8_t opponent_of(uint8_t player)
{
    return player == RED ? GREEN : RED;
}

static uint8_t disc_at(int8_t x, int8_t y)
{
    return x >= 0 && x < SIZE && y >= 0 && y < SIZE ? board.at[y][x] : DARK;
}

/* Returns how many of the opponent's discs lie between a cell and the player's next disc. */
static uint8_t count_trapped(uint8_t player, int8_t x, int8_t y, uint8_t direction)
{
    for (uint8_t count = 0;; count++) {
        x += STEP_X[direction];
        y += STEP_Y[direction];
        uint8_t disc = disc_at(x, y);
        if (disc != opponent_of(player)) {
            return disc == player ? count : 0;
        }
    }
}

uint8_t count_flips(uint8_t player, int8_t x, int8_t y)
{
    if (board.at[y][x] != DARK) {
        return 0;
    }
    uint8_t count = 0;
    for (uint8_t direction = 0; direction < DIRECTIONS; direction++) {
        count += count_trapped(player, x, y, direction);
    }
    return count;
}

bool can_move(uint8_t player)
{
    for (int8_t y = 0; y < SIZE; y++) {
        for (int8_t x = 0; x < SIZE; x++) {
            if (count_flips(player, x, y) > 0) {
                return true;
            }
        }
    }
    return false;
}

void play(uint8_t player, int8_t x, int8_t y)
{
    board.at[y][x] = player;
    for (uint8_t line = 0; line < DIRECTIONS; line++) {
        for (int8_t step = count_trapped(player, x, y, line); step > 0; step--) {
            board.at[y + step * STEP_Y[line]][x + step * STEP_X[line]] = player;
        }
    }
}
