/* The LED matrix, the buttons and a clock. One timer interrupt keeps all three going. */
#ifndef PANEL_H
#define PANEL_H

#include <stdint.h>

#define SIZE 8

/* A dot has a red and a green LED, and looks orange when both are lit. */
enum { DARK = 0, RED = 1, GREEN = 2, ORANGE = RED | GREEN };

/* The buttons, by their bits on port D. */
enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8, SET = 16, RESET = 32 };

/* A colour for each dot. The top left one is at[0][0], and the row comes first. */
typedef struct {
    uint8_t at[SIZE][SIZE];
} Grid;

void start_panel(void);

/* Shows this picture until the next call. */
void show(const Grid *picture);

/* Returns the buttons that have been pressed since the last call. */
uint8_t take_presses(void);

/* Counts milliseconds, and starts again from 0 after about 65 seconds. */
uint16_t millis(void);

void wait_ms(uint16_t ms);

#endif
