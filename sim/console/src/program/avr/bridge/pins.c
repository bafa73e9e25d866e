/* The chip's pins: the signals that they drive, and the levels that they read. */

#include "bridge.h"

#include <simavr/avr_ioport.h>

/* A floating pin may change this many times a second, and does so one time in eight. */
#define NOISE_HERTZ 1000

static struct port {
    avr_ioport_t *io;
    uint8_t level, direction;
    /* The pins that a peripheral has taken over, their levels, and those that are open drain. */
    uint8_t taken, taken_level, open_drain;
    /* The signals and the buttons that are wired to this port. */
    uint64_t signals;
    unsigned buttons;
} ports[PORTS];

static uint64_t active, noise;
static unsigned contacts, floating, reported_floating;

/* The I2C device's side of the bus, which the firmware needs at once. */
static struct {
    enum { IDLE, ADDRESS, DATA } expects;
    unsigned byte, bits;
    int is_pulling;
} device;

static struct port *port_of(uint64_t pin) { return &ports[pin / 8]; }
static uint8_t bit_of(uint64_t pin) { return (uint8_t)(1 << pin % 8); }

/* Without the external level, simavr would let a pull-up win over a pressed button. */
static void set_input(uint64_t pin, int level)
{
    avr_ioport_t *io = port_of(pin)->io;
    io->external.pull_mask |= bit_of(pin);
    io->external.pull_value = (uint8_t)((io->external.pull_value & ~bit_of(pin)) | level << pin % 8);
    if (!(port_of(pin)->direction & bit_of(pin)))
        avr_raise_irq(io->io.irq + pin % 8, (uint32_t)level);
}

static avr_cycle_count_t make_noise(avr_t *chip, avr_cycle_count_t when, void *unused);

static void update_buttons(void)
{
    unsigned floated = floating;
    floating = 0;
    for (int button = 0; button < BUTTONS; button++) {
        uint64_t pin = setup.pins[FIRST_BUTTON + button];
        if (pin == NO_PIN)
            continue;
        const struct port *port = port_of(pin);
        /* An AVR has no pull-downs, so a button that is active high must have a resistor. */
        int open_level = setup.active_low >> (FIRST_BUTTON + button) & 1;
        int is_held = !open_level || setup.has_pull_resistors || (port->level | port->direction) & bit_of(pin);
        floating |= (unsigned)!is_held << button;
        if (contacts >> button & 1)
            set_input(pin, !open_level);
        else
            set_input(pin, is_held ? open_level : !(noise >> button & 1));
    }
    if (floating && !floated)
        avr_cycle_timer_register(avr, setup.hertz / NOISE_HERTZ, make_noise, NULL);
}

static avr_cycle_count_t make_noise(avr_t *chip, avr_cycle_count_t when, void *unused)
{
    (void)chip, (void)unused;
    if (!floating)
        return 0;
    uint64_t random = setup.seed = setup.seed * 6364136223846793005u + 1442695040888963407u;
    noise ^= random >> 58 & random >> 50 & random >> 42;
    update_buttons();
    return when + setup.hertz / NOISE_HERTZ;
}

/* Follows the bus far enough to acknowledge a write to the device's address. */
static void follow_i2c(uint64_t before, uint64_t after)
{
    int scl_was = before >> SCL & 1, scl = after >> SCL & 1, sda = after >> SDA & 1;
    if (scl_was && scl && (before ^ after) >> SDA & 1) {
        device.expects = sda ? IDLE : ADDRESS;
        device.bits = 0;
    } else if (scl && !scl_was) {
        device.byte = (device.byte << 1 | (unsigned)sda) & 0xFF;
        device.bits = (device.bits + 1) % 9;
    } else if (scl_was && !scl) {
        device.is_pulling = 0;
        if (device.bits == 8 && device.expects == ADDRESS) {
            device.is_pulling = device.byte >> 1 == setup.i2c_address;
            device.expects = device.is_pulling && !(device.byte & 1) ? DATA : IDLE;
        } else if (device.bits == 8) {
            device.is_pulling = device.expects == DATA;
        }
    }
}

int is_acknowledged(void) { return device.is_pulling; }

static void update_i2c_inputs(void)
{
    set_input(setup.pins[SDA], !device.is_pulling);
    set_input(setup.pins[SCL], 1);
}

/* A pin that is not an output drives nothing, except that the I2C bus has pull-ups. */
static void update_signals(const struct port *port)
{
    uint8_t level = (uint8_t)((port->level & ~port->taken) | port->taken_level);
    uint8_t driven = (uint8_t)((port->direction & ~port->open_drain) | (port->open_drain & ~level));
    uint64_t now = active & ~port->signals;
    for (uint64_t left = port->signals; left; left &= left - 1) {
        int signal = __builtin_ctzll(left);
        uint8_t bit = bit_of(setup.pins[signal]);
        int is_high = (level & bit) != 0, is_active_low = setup.active_low >> signal & 1;
        int is_active = (driven & bit) ? is_high != is_active_low : signal >= SDA;
        now |= (uint64_t)is_active << signal;
    }
    if (now == active)
        return;
    uint64_t before = active;
    active = now;
    if ((before ^ now) >> SDA) {
        follow_i2c(before, now);
        update_i2c_inputs();
    }
    report(PINS, now & ~((uint64_t)device.is_pulling << SDA));
}

/* The pin that a bit of a PORT register stands for, if it carries a signal. */
uint64_t wired_pin(avr_regbit_t port_bit)
{
    for (int signal = 0; signal < SIGNALS; signal++) {
        uint64_t pin = setup.pins[signal];
        if (pin != NO_PIN && port_of(pin)->io->r_port == port_bit.reg && pin % 8 == port_bit.bit)
            return pin;
    }
    return NO_PIN;
}

void take_pin(uint64_t pin, enum drive drive)
{
    if (pin == NO_PIN)
        return;
    struct port *port = port_of(pin);
    uint8_t bit = bit_of(pin);
    port->taken = (uint8_t)((port->taken & ~bit) | (drive != FREE ? bit : 0));
    port->taken_level = (uint8_t)((port->taken_level & ~bit) | (drive == HIGH || drive == RELEASE ? bit : 0));
    port->open_drain = (uint8_t)((port->open_drain & ~bit) | (drive >= PULL_LOW ? bit : 0));
    update_signals(port);
}

static void on_write(avr_irq_t *irq, uint32_t value, void *which)
{
    struct port *port = which;
    *(irq->irq == IOPORT_IRQ_REG_PORT ? &port->level : &port->direction) = (uint8_t)value;
    update_signals(port);
    if (port->buttons)
        update_buttons();
}

static void on_read(avr_irq_t *irq, uint32_t value, void *which)
{
    (void)irq, (void)value;
    unsigned buttons = ((const struct port *)which)->buttons;
    if ((floating ^ reported_floating) & buttons)
        report(FLOATING, reported_floating ^= (floating ^ reported_floating) & buttons);
}

void set_contacts(unsigned closed)
{
    if (closed == contacts)
        return;
    contacts = closed;
    update_buttons();
    if (avr->interrupt_state > 0)
        avr_service_interrupts(avr);
}

/* A reset clears the registers behind the back of simavr's filters, which must then start afresh. */
void reset_pins(void)
{
    floating = 0;
    for (struct port *port = ports; port < ports + PORTS; port++) {
        for (int irq = 0; port->io && irq < IOPORT_IRQ_COUNT; irq++)
            port->io->io.irq[irq].flags |= IRQ_FLAG_INIT;
        port->level = port->direction = port->taken = port->taken_level = port->open_drain = 0;
    }
    for (const struct port *port = ports; port < ports + PORTS; port++)
        update_signals(port);
    if (setup.pins[SDA] != NO_PIN)
        update_i2c_inputs();
    update_buttons();
}

/* Returns a bit for each port that the chip has. */
uint64_t find_ports(void)
{
    uint64_t found = 0;
    for (avr_io_t *io = NULL; (io = next_module(io, "port"));) {
        int number = ((avr_ioport_t *)io)->name - 'A';
        ports[number].io = (avr_ioport_t *)io;
        found |= 1u << number;
    }
    return found;
}

void connect_pins(void)
{
    for (int signal = 0; signal < SIGNALS; signal++) {
        if (setup.pins[signal] == NO_PIN)
            continue;
        struct port *port = port_of(setup.pins[signal]);
        if (signal >= FIRST_BUTTON && signal < FIRST_BUTTON + BUTTONS)
            port->buttons |= 1u << (signal - FIRST_BUTTON);
        else
            port->signals |= (uint64_t)1 << signal;
    }
    for (struct port *port = ports; port < ports + PORTS; port++) {
        if (!port->signals && !port->buttons)
            continue;
        avr_irq_t *irqs = port->io->io.irq;
        avr_irq_register_notify(irqs + IOPORT_IRQ_REG_PORT, on_write, port);
        avr_irq_register_notify(irqs + IOPORT_IRQ_DIRECTION_ALL, on_write, port);
        if (port->buttons) {
            irqs[IOPORT_IRQ_REG_PIN].flags &= ~IRQ_FLAG_FILTERED;
            avr_irq_register_notify(irqs + IOPORT_IRQ_REG_PIN, on_read, port);
        }
    }
    reset_pins();
}
