/*
 * The SPI and I2C masters. simavr's own take a fixed time for a byte and drive no pin, so these
 * replace them, and send each bit at the rate that the program has set.
 */

#include "bridge.h"

#include <simavr/avr_spi.h>
#include <simavr/avr_twi.h>

enum { CPHA = 0x04, CPOL = 0x08, DORD = 0x20, SPI_MASTER = 0x50, SPI2X = 0x01 };
enum { TWEN = 0x04, TWSTO = 0x10, TWSTA = 0x20, TWEA = 0x40, TWINT = 0x80 };
/* The I2C status codes. Each of the last four is 8 higher if the byte was not acknowledged. */
enum {
    STARTED = 0x08, RESTARTED_BUS = 0x10, NO_STATUS = 0xF8,
    WRITE_ADDRESSED = 0x18, DATA_SENT = 0x28, READ_ADDRESSED = 0x40, DATA_READ = 0x50,
};

static avr_spi_t *spi;
static avr_twi_t *twi;
static unsigned spi_byte, spi_edges, twi_steps, twi_status = NO_STATUS;

static void on_write(avr_io_addr_t address, avr_io_write_t handler)
{
    avr->io[AVR_DATA_TO_IO(address)].w.c = handler;
}

static avr_cycle_count_t spi_half_period(void)
{
    static const unsigned halves[] = {2, 8, 32, 64};
    return halves[avr->data[spi->r_spcr] & 3] >> (avr->data[spi->r_spsr] & SPI2X);
}

static void send_spi_bit(unsigned number)
{
    unsigned bit = avr->data[spi->r_spcr] & DORD ? number : 7 - number;
    take_pin(setup.mosi, spi_byte >> bit & 1 ? HIGH : LOW);
}

static avr_cycle_count_t on_spi_edge(avr_t *chip, avr_cycle_count_t when, void *unused)
{
    (void)unused;
    unsigned control = chip->data[spi->r_spcr], edge = 16 - spi_edges--, is_leading = !(edge & 1);
    take_pin(setup.sck, is_leading != !!(control & CPOL) ? HIGH : LOW);
    if (spi_edges == 0) {
        avr_raise_interrupt(chip, &spi->spi);
        return 0;
    }
    if (is_leading == !!(control & CPHA))
        send_spi_bit((edge + 1) / 2);
    return when + spi_half_period();
}

static void write_spdr(avr_t *chip, avr_io_addr_t address, uint8_t value, void *unused)
{
    (void)address, (void)unused;
    if (spi_edges || (chip->data[spi->r_spcr] & SPI_MASTER) != SPI_MASTER)
        return;
    spi_byte = value;
    avr_clear_interrupt(chip, &spi->spi);
    if (!(chip->data[spi->r_spcr] & CPHA))
        send_spi_bit(0);
    spi_edges = 16;
    avr_cycle_timer_register(chip, spi_half_period(), on_spi_edge, NULL);
}

static void write_spcr(avr_t *chip, avr_io_addr_t address, uint8_t value, void *unused)
{
    (void)unused;
    chip->data[address] = value;
    if ((value & SPI_MASTER) != SPI_MASTER) {
        avr_cycle_timer_cancel(chip, on_spi_edge, NULL);
        spi_edges = 0;
        take_pin(setup.sck, FREE);
        take_pin(setup.mosi, FREE);
    } else if (!spi_edges) {
        take_pin(setup.sck, value & CPOL ? HIGH : LOW);
    }
}

static avr_cycle_count_t twi_half_period(void)
{
    return 8 + ((unsigned)avr->data[twi->r_twbr] << 2 * (avr->data[twi->r_twsr] & 3));
}

static void set_line(uint64_t pin, unsigned is_high) { take_pin(pin, is_high ? RELEASE : PULL_LOW); }

static avr_cycle_count_t finish_twi(unsigned status)
{
    avr->data[twi->r_twsr] = (uint8_t)((twi_status = status) | (avr->data[twi->r_twsr] & 3));
    twi_steps = 0;
    if (status != NO_STATUS) {
        avr->data[twi->r_twcr] |= TWINT;
        avr_raise_interrupt(avr, &twi->twi);
    }
    return 0;
}

/* A stop is the data line rising while the clock is high, and a start is its falling. */
static void send_condition(unsigned step, unsigned is_stop)
{
    if (step == 0)
        set_line(setup.sda, !is_stop);
    else if (step == 1)
        set_line(setup.scl, 1);
    else if (step == 2)
        set_line(setup.sda, is_stop);
    else
        set_line(setup.scl, is_stop);
}

static avr_cycle_count_t on_twi_step(avr_t *chip, avr_cycle_count_t when, void *unused)
{
    (void)unused;
    uint8_t *control = &chip->data[twi->r_twcr], *data = &chip->data[twi->r_twdr];
    unsigned step = twi_steps++, is_reading = twi_status >= READ_ADDRESSED;
    if (*control & (TWSTO | TWSTA)) {
        send_condition(step, *control & TWSTO);
        if (step == 3 && !(*control & TWSTO))
            return finish_twi(twi_status == NO_STATUS ? STARTED : RESTARTED_BUS);
        if (step == 3) {
            *control &= (uint8_t)~TWSTO;
            finish_twi(NO_STATUS);
            if (!(*control & TWSTA))
                return 0;
        }
    } else if (step < 18) {
        unsigned bits = is_reading ? ((*control & TWEA) ? 0x1FEu : 0x1FFu) : (unsigned)*data << 1 | 1;
        set_line(setup.scl, step & 1);
        set_line(setup.sda, bits >> (8 - step / 2) & 1);
    } else {
        unsigned is_acked = is_reading ? *control & TWEA : (unsigned)is_acknowledged();
        unsigned status = is_reading ? DATA_READ : DATA_SENT;
        if (twi_status <= RESTARTED_BUS)
            status = *data & 1 ? READ_ADDRESSED : WRITE_ADDRESSED;
        /* The HT16K33 has nothing to send but keys, and none is pressed. */
        if (is_reading)
            *data = 0;
        set_line(setup.scl, 0);
        return finish_twi(status + (is_acked ? 0 : 8));
    }
    return when + twi_half_period();
}

static void write_twcr(avr_t *chip, avr_io_addr_t address, uint8_t value, void *unused)
{
    (void)unused;
    /* Writing a one to TWINT clears it, and a stop is finished whatever is written meanwhile. */
    unsigned kept = chip->data[address] & (value & TWINT ? TWSTO : TWSTO | TWINT);
    avr_clear_interrupt(chip, &twi->twi);
    chip->data[address] = (uint8_t)((value & ~TWINT) | (value & TWEN ? kept : 0));
    if (!(value & TWEN)) {
        avr_cycle_timer_cancel(chip, on_twi_step, NULL);
        finish_twi(NO_STATUS);
        take_pin(setup.sda, FREE);
        take_pin(setup.scl, FREE);
    } else if (kept & TWINT) {
        avr_raise_interrupt(chip, &twi->twi);
    } else if (!avr_cycle_timer_status(chip, on_twi_step, NULL)) {
        if (twi_status == NO_STATUS) {
            set_line(setup.scl, 1);
            set_line(setup.sda, 1);
        }
        if (value & TWINT && (value & (TWSTO | TWSTA) || twi_status != NO_STATUS))
            avr_cycle_timer_register(chip, twi_half_period(), on_twi_step, NULL);
    }
}

void reset_buses(void)
{
    spi_edges = twi_steps = 0;
    twi_status = NO_STATUS;
}

void connect_buses(void)
{
    if ((spi = (avr_spi_t *)next_module(NULL, "spi"))) {
        on_write(spi->r_spdr, write_spdr);
        on_write(spi->r_spcr, write_spcr);
    }
    if ((twi = (avr_twi_t *)next_module(NULL, "twi"))) {
        on_write(twi->r_twcr, write_twcr);
        on_write(twi->r_twdr, NULL);
        avr->io[AVR_DATA_TO_IO(twi->r_twdr)].r.c = NULL;
        twi->twi.raise_sticky = 1;
    }
}
