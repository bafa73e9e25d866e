/*
 * Scans an 8x8 red/green LED matrix for one second, on an ATmega16 at 16 MHz.
 * Under simavr it leaves the trace matrix.vcd in the working directory.
 *
 *   PORTA      red columns; bit 0 is the leftmost, and high is lit
 *   PORTB      green columns, likewise
 *   PORTC 0-2  row address; row 0 is the top
 *
 * Each row has 1 ms, so a frame comes at 125 Hz.
 *
 *   -DSINGLE_WIRES  traces R0..R7, G0..G7 and A0..A2, as sigrok reads no vectors
 *   -DSTALL_MS=180  goes dark for that long, 400 ms into the run
 *   -DNO_BLANKING   sets the columns 20 us after the address, so that rows ghost
 *
 * Build with the flags of `pkg-config --cflags --libs simavr-avr`. Without the
 * linker's share of them, initialised globals read as 0xFF.
 */

#ifndef F_CPU
#define F_CPU 16000000UL
#endif

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdint.h>
#include <util/delay.h>

#include "avr_mcu_section.h"

#define SIZE 8
#define RUN_MS 1000
#define STALL_AT_MS 400
#define GHOST_US 20
#define PRESCALER 64

AVR_MCU(F_CPU, "atmega16");
AVR_MCU_VCD_FILE("matrix.vcd", 1000);

#ifdef SINGLE_WIRES
#define WIRE(prefix, port, bit) \
    { AVR_MCU_VCD_SYMBOL(prefix #bit), .mask = 1 << bit, .what = (void *)&port }
#define WIRES_3(prefix, port) WIRE(prefix, port, 0), WIRE(prefix, port, 1), WIRE(prefix, port, 2)
#define WIRES_8(prefix, port)                                                    \
    WIRES_3(prefix, port), WIRE(prefix, port, 3), WIRE(prefix, port, 4),         \
        WIRE(prefix, port, 5), WIRE(prefix, port, 6), WIRE(prefix, port, 7)
#endif

const struct avr_mmcu_vcd_trace_t traces[] _MMCU_ = {
#ifdef SINGLE_WIRES
    WIRES_8("R", PORTA),
    WIRES_8("G", PORTB),
    WIRES_3("A", PORTC),
#else
    {AVR_MCU_VCD_SYMBOL("PORTA"), .what = (void *)&PORTA},
    {AVR_MCU_VCD_SYMBOL("PORTB"), .what = (void *)&PORTB},
    {AVR_MCU_VCD_SYMBOL("PORTC"), .what = (void *)&PORTC},
#endif
};

/* R is red, G is green and O is both. */
static const char picture[SIZE][SIZE + 1] = {
    "R.......",
    ".G....R.",
    "..O.....",
    "...GR...",
    "...RG...",
    "RRRRRRRR",
    "......G.",
    "G......O",
};

/* The timer only wakes the main loop. */
ISR(TIMER1_COMPA_vect) {}

static uint8_t columns(uint8_t row, char colour)
{
    uint8_t lit = 0;
    for (uint8_t column = 0; column < SIZE; column++) {
        char pixel = picture[row][column];
        if (pixel == colour || pixel == 'O') {
            lit |= 1 << column;
        }
    }
    return lit;
}

static void blank(void)
{
    PORTA = 0;
    PORTB = 0;
}

static void show(uint8_t row, uint8_t red, uint8_t green)
{
#ifdef NO_BLANKING
    PORTC = row;
    _delay_us(GHOST_US);
#else
    blank();
    PORTC = row;
#endif
    PORTA = red;
    PORTB = green;
}

/* Timer 1, because simavr's timer 0 ignores clear-on-compare on this chip. */
static void start_millisecond_timer(void)
{
    TCCR1B = _BV(WGM12) | _BV(CS11) | _BV(CS10);
    OCR1A = F_CPU / PRESCALER / 1000 - 1;
    TIMSK = _BV(OCIE1A);
    sei();
}

int main(void)
{
    DDRA = 0xFF;
    DDRB = 0xFF;
    DDRC = SIZE - 1;
    blank();
    PORTC = 0;
    sleep_enable();
    start_millisecond_timer();

    uint8_t row = 0;
    for (uint16_t ms = 0; ms < RUN_MS; ms++) {
        /* Worked out before the tick, so that every row is lit equally long. */
        uint8_t red = columns(row, 'R');
        uint8_t green = columns(row, 'G');
        sleep_cpu();
#ifdef STALL_MS
        if (ms >= STALL_AT_MS && ms < STALL_AT_MS + STALL_MS) {
            blank();
            continue;
        }
#endif
        show(row, red, green);
        row = (row + 1) % SIZE;
    }
    sleep_cpu();
    blank();

    /* simavr exits when nothing can wake the chip. */
    cli();
    sleep_cpu();
    return 0;
}
