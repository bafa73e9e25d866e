/*
 * PORTA      red columns; bit 0 is the leftmost
 * PORTB      green columns
 * PORTC 0-2  the row, through a 74HC238 decoder and a ULN2803; 0 is the top
 * PORTD 0-5  up, down, left, right, set and reset, each low while it is pressed
 */
#include "panel.h"

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <util/atomic.h>
#include <util/delay.h>

/* How long each row is lit, in microseconds. A longer time means fewer interrupts, but flickers. */
#ifndef ROW_US
#define ROW_US 1000
#endif

/* How long the buttons must stay unchanged before they count. A shorter time answers sooner, but
 * may take a bouncing contact for two presses. */
#ifndef DEBOUNCE_MS
#define DEBOUNCE_MS 40
#endif

#define BUTTONS (UP | DOWN | LEFT | RIGHT | SET | RESET)
#define TIMER_PRESCALER 8

/* These are shared with the interrupt. */
static volatile uint8_t red_rows[SIZE], green_rows[SIZE];
static volatile uint8_t presses;
static volatile uint16_t milliseconds;

static void light_next_row(void)
{
    static uint8_t row;
    row = (row + 1) % SIZE;
    /* The columns go off first, or the new row would briefly show the old row's dots. */
    PORTA = 0;
    PORTB = 0;
    PORTC = row;
    _delay_us(3); /* The ULN2803 is slow to switch the old row off. */
    PORTA = red_rows[row];
    PORTB = green_rows[row];
}

static void read_buttons(void)
{
    static uint8_t last_reading, settled;
    static uint16_t rows_to_wait;
    uint8_t reading = ~PIND & BUTTONS;
    if (reading != last_reading) {
        last_reading = reading;
        rows_to_wait = DEBOUNCE_MS * 1000UL / ROW_US;
    }
    uint8_t before = settled;
    if (rows_to_wait > 0) {
        rows_to_wait--;
    } else {
        settled = reading;
    }
    presses |= settled & ~before;
}

ISR(TIMER1_COMPA_vect)
{
    static uint16_t microseconds;
    light_next_row();
    for (microseconds += ROW_US; microseconds >= 1000; microseconds -= 1000) {
        milliseconds++;
    }
    read_buttons();
}

void start_panel(void)
{
    DDRA = 0xFF;
    DDRB = 0xFF;
    DDRC = 0x07;
    PORTD = BUTTONS; /* Switches on the pull-up resistors. */
    /* Timer 1 interrupts once for each row. */
    OCR1A = F_CPU / TIMER_PRESCALER / 1000 * ROW_US / 1000 - 1;
    TCCR1B = _BV(WGM12) | _BV(CS11);
    TIMSK = _BV(OCIE1A);
    sei();
}

void show(const Grid *picture)
{
    for (uint8_t y = 0; y < SIZE; y++) {
        uint8_t red = 0, green = 0;
        for (uint8_t x = 0, column = 1; x < SIZE; x++, column <<= 1) {
            if (picture->at[y][x] & RED) {
                red |= column;
            }
            if (picture->at[y][x] & GREEN) {
                green |= column;
            }
        }
        /* The interrupt must not see one colour changed and the other not. */
        ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
            red_rows[y] = red;
            green_rows[y] = green;
        }
    }
}

uint8_t take_presses(void)
{
    uint8_t taken;
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
        taken = presses;
        presses = 0;
    }
    return taken;
}

uint16_t millis(void)
{
    uint16_t now;
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
        now = milliseconds;
    }
    return now;
}

void wait_ms(uint16_t ms)
{
    uint16_t start = millis();
    while (millis() - start < ms) {
        sleep_mode(); /* Until the next interrupt. */
    }
}
