/* The rules of Othello. A player is RED or GREEN, and an empty cell is DARK. */
#ifndef RULES_H
#define RULES_H

#include <stdbool.h>

#include "panel.h"

extern Grid board;

void set_up_board(void);

uint8_t opponent_of(uint8_t player);

/* Returns how many discs a move would flip. A move is legal if that is not 0. */
uint8_t count_flips(uint8_t player, int8_t x, int8_t y);

bool can_move(uint8_t player);

/* Plays a legal move. */
void play(uint8_t player, int8_t x, int8_t y);

#endif
