/*
 * Moves a cursor over the console's matrix by its joystick, on an ATmega16 at 8 MHz.
 * The cursor is green. SET leaves a red dot, and RESET clears them.
 *
 *   avr-gcc -mmcu=atmega16 -Os -o cursor.elf cursor.c
 *
 *   PORTA      red columns; bit 0 is the leftmost
 *   PORTB      green columns
 *   PORTC 0-2  the row; 0 is the top
 *   PORTD 0-5  up, down, left, right, set and reset, each low when pressed
 */

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdint.h>

#define SIZE 8
#define BUTTONS 0x3F
#define COUNTS_IN_A_MILLISECOND 125

enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8, SET = 16, RESET = 32 };

static uint8_t dots[SIZE];
static uint8_t cursor_x = 3, cursor_y = 3;
/* The buttons at the last reading, and those that count as down. */
static uint8_t last, held;

static void obey(uint8_t pressed)
{
    cursor_x = (cursor_x + !!(pressed & RIGHT) - !!(pressed & LEFT)) & (SIZE - 1);
    cursor_y = (cursor_y + !!(pressed & DOWN) - !!(pressed & UP)) & (SIZE - 1);
    if (pressed & SET) {
        dots[cursor_y] |= 1 << cursor_x;
    }
    for (uint8_t row = 0; pressed & RESET && row < SIZE; row++) {
        dots[row] = 0;
    }
}

/* Called once a frame. A button counts once two readings agree, which hides its bounce. */
static void read_buttons(void)
{
    uint8_t now = ~PIND & BUTTONS;
    if (now == last) {
        obey(now & ~held);
        held = now;
    }
    last = now;
}

ISR(TIMER0_COMP_vect)
{
    static uint8_t row;
    row = (row + 1) % SIZE;
    PORTA = 0;
    PORTB = 0;
    PORTC = row;
    PORTA = dots[row];
    PORTB = row == cursor_y ? 1 << cursor_x : 0;
    if (row == 0) {
        read_buttons();
    }
}

int main(void)
{
    DDRA = 0xFF;
    DDRB = 0xFF;
    DDRC = SIZE - 1;
    PORTD = BUTTONS;
    TCCR0 = _BV(WGM01) | _BV(CS01) | _BV(CS00);
    OCR0 = COUNTS_IN_A_MILLISECOND - 1;
    TIMSK = _BV(OCIE0);
    sei();
    for (;;) {
        sleep_mode();
    }
}
