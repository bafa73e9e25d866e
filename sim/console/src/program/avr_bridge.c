/*
 * Runs an AVR binary in simavr, as a console's controller on standard input and output.
 *
 *   bridge FILE MCU HERTZ PIN...     with 25 pins, such as PA0, in the console's order
 */

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <simavr/avr_ioport.h>
#include <simavr/avr_timer.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>

#define VERSION 1
#define OUTPUTS 19
#define BUTTONS 6
#define FRAME_BYTES 520
/* Less than a whole frame, so that two more messages fit. */
#define BODY_FULL 460
/* The program runs this far ahead of the buttons. */
#define SLICE_NANOS 250000

enum { START = 0, STOP = 1, RUN = 4 };
enum { EXIT = 0, PINS = 7, SLEEP = 8 };

static avr_t *avr;
static FILE *to_host;
static char *const *pins;
static int has_written;
static uint8_t answer[FRAME_BYTES];
static size_t answer_length;

static char port_of(int pin) { return pins[pin][1]; }
static int bit_of(int pin) { return pins[pin][2] - '0'; }

static uint32_t crc32(const uint8_t *bytes, size_t count)
{
    uint32_t crc = 0xFFFFFFFF;
    while (count--) {
        crc ^= *bytes++;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return ~crc;
}

static void put(uint64_t number)
{
    for (; number > 0x7F; number >>= 7)
        answer[answer_length++] = (uint8_t)(number | 0x80);
    answer[answer_length++] = (uint8_t)number;
}

static void put_exit(const char *error)
{
    put(EXIT);
    put(error != NULL);
    if (error) {
        put(strlen(error));
        while (*error)
            put((uint8_t)*error++);
    }
}

static void send_answer(void)
{
    uint32_t crc = crc32(answer, answer_length);
    for (int byte = 0; byte < 4; byte++)
        answer[answer_length + byte] = (uint8_t)(crc >> 8 * byte);
    for (size_t at = 0, end = answer_length + 4; at <= end;) {
        size_t run = 0;
        while (run < 254 && at + run < end && answer[at + run])
            run++;
        fputc((int)run + 1, to_host);
        fwrite(answer + at, 1, run, to_host);
        at += run + (run < 254);
    }
    fputc(0, to_host);
    fflush(to_host);
}

/* Returns the length without the checksum, which a pipe makes it needless to check. */
static size_t read_frame(uint8_t *frame)
{
    size_t length = 0;
    for (int byte, run = 0; (byte = getchar()) != EOF && length < FRAME_BYTES;) {
        if (byte == 0 && length > 0)
            return length - 5;
        if (byte != 0) {
            frame[length++] = run ? (uint8_t)byte : 0;
            run = run ? run - 1 : byte - 1;
        }
    }
    exit(0);
}

static uint64_t nanos(void)
{
    uint64_t seconds = avr->cycle / avr->frequency, rest = avr->cycle % avr->frequency;
    return seconds * 1000000000 + rest * 1000000000 / avr->frequency;
}

/* A pin that is not an output lights nothing. */
static uint32_t read_levels(void)
{
    uint32_t levels = 0;
    avr_ioport_state_t state = {0};
    for (int pin = 0; pin < OUTPUTS; pin++) {
        if (state.name != (unsigned)port_of(pin))
            avr_ioctl(avr, AVR_IOCTL_IOPORT_GETSTATE(port_of(pin)), &state);
        levels |= (uint32_t)((state.port & state.ddr) >> bit_of(pin) & 1) << pin;
    }
    return levels;
}

/* Without the external level, simavr would let a pull-up win over a pressed button. */
static void set_buttons(uint8_t contacts)
{
    avr_ioport_external_t ports['L' - 'A' + 1] = {{0}};
    for (int button = 0; button < BUTTONS; button++) {
        int pin = OUTPUTS + button, level = !(contacts >> button & 1);
        avr_ioport_external_t *port = &ports[port_of(pin) - 'A'];
        port->name = (unsigned)port_of(pin);
        port->mask |= 1u << bit_of(pin);
        port->value |= (unsigned)level << bit_of(pin);
        avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(port_of(pin)), port);
        avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(port_of(pin)), bit_of(pin)), (uint32_t)level);
    }
}

static void note_write(struct avr_irq_t *irq, uint32_t value, void *unused)
{
    (void)irq, (void)value, (void)unused;
    has_written = 1;
}

static avr_cycle_count_t wake(avr_t *chip, avr_cycle_count_t when, void *unused)
{
    (void)chip, (void)when, (void)unused;
    return 0;
}

static void sleep_in_no_time(avr_t *chip, avr_cycle_count_t cycles) { (void)chip, (void)cycles; }

static void log_errors(avr_t *chip, const int level, const char *format, va_list values)
{
    (void)chip;
    if (level <= LOG_ERROR)
        vfprintf(stderr, format, values);
}

static int is_alive(void) { return avr->state == cpu_Running || avr->state == cpu_Sleeping; }

static void run_slice(void)
{
    static uint32_t levels;
    avr_cycle_count_t cycles = (uint64_t)avr->frequency * SLICE_NANOS / 1000000000;
    avr_cycle_count_t end = avr->cycle + cycles;
    avr_cycle_timer_register(avr, cycles, wake, NULL);
    while (avr->cycle < end && answer_length < BODY_FULL && is_alive()) {
        avr_run(avr);
        uint32_t now = has_written ? read_levels() : levels;
        has_written = 0;
        if (now != levels) {
            put(PINS);
            put(nanos());
            put(levels = now);
        }
    }
}

/* simavr 1.6 gives timer 0 of the ATmega16 and 32 no mode bits, so it never clears on compare. */
static void fix_timer_0(void)
{
    if (strcmp(avr->mmcu, "atmega16") && strcmp(avr->mmcu, "atmega32"))
        return;
    for (avr_io_t *io = avr->io_port; io; io = io->next) {
        avr_timer_t *timer = (avr_timer_t *)io;
        if (strcmp(io->kind, "timer") == 0 && timer->name == '0' && !timer->wgm[1].reg) {
            timer->wgm[0] = (avr_regbit_t)AVR_IO_REGBIT(timer->cs[0].reg, 6);
            timer->wgm[1] = (avr_regbit_t)AVR_IO_REGBIT(timer->cs[0].reg, 3);
            timer->wgm_op[2] = (avr_timer_wgm_t)AVR_TIMER_WGM_CTC();
            timer->wgm_op[3] = (avr_timer_wgm_t)AVR_TIMER_WGM_FASTPWM8();
        }
    }
}

static void refuse(const char *why, const char *what)
{
    fprintf(stderr, "%s%s\n", why, what);
    exit(1);
}

static void load(const char *file, const char *mcu, const char *hertz)
{
    static elf_firmware_t firmware;
    avr_global_logger_set(log_errors);
    if (elf_read_firmware(file, &firmware) || !firmware.flashsize)
        refuse("there is no program in ", file);
    if (!(avr = avr_make_mcu_by_name(mcu)))
        refuse("it knows no chip called ", mcu);
    avr_init(avr);
    if (firmware.flashbase + firmware.flashsize > avr->flashend + 1)
        refuse("the program is too large for an ", mcu);
    firmware.frequency = (uint32_t)atol(hertz);
    firmware.tracecount = 0;
    avr_load_firmware(avr, &firmware);
    avr->sleep = sleep_in_no_time;
    fix_timer_0();
    for (int pin = 0; pin < OUTPUTS + BUTTONS; pin++) {
        avr_irq_t *irqs = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(port_of(pin)), 0);
        if (!irqs)
            refuse("the chip has no pin ", pins[pin]);
        avr_irq_register_notify(irqs + IOPORT_IRQ_REG_PORT, note_write, NULL);
        avr_irq_register_notify(irqs + IOPORT_IRQ_DIRECTION_ALL, note_write, NULL);
    }
}

int main(int count, char **arguments)
{
    if (count != 4 + OUTPUTS + BUTTONS)
        refuse("usage: bridge FILE MCU HERTZ PIN...", "");
    pins = arguments + 4;
    /* simavr prints to standard output. */
    to_host = fdopen(dup(STDOUT_FILENO), "w");
    if (!to_host || !freopen("/dev/null", "w", stdout))
        refuse("cannot set its output aside", "");
    load(arguments[1], arguments[2], arguments[3]);

    for (;;) {
        /* Each block of COBS leaves a zero before it, so the frame begins at index 1. */
        uint8_t bytes[FRAME_BYTES], *frame = bytes + 1;
        size_t length = read_frame(bytes);
        if (length < 3 || frame[2] == STOP)
            return 0;
        if (answer_length == 0 || frame[1] != answer[1]) {
            answer[0] = VERSION;
            answer[1] = frame[1];
            answer_length = 2;
            if (!is_alive()) {
                put_exit(avr->state == cpu_Done ? NULL : "the AVR has crashed");
            } else {
                if (frame[2] == RUN) {
                    set_buttons(frame[length - 1]);
                    run_slice();
                }
                put(SLEEP);
                put(nanos());
            }
        }
        send_answer();
    }
}
