//! The peripherals: their addresses, their interrupt lines and the order of their events.
//!
//! Every clock is taken to be on. A register that has no model keeps what was written to it, which
//! covers the watchdog, the reset controller, USART0 and USB.

mod adc;
mod aic;
mod dma;
mod pio;
mod pit;
mod pwm;
mod spi;
mod ssc;
mod timer;
mod transmitter;
mod twi;
mod usart;

use std::collections::BTreeMap;

use self::{
    adc::Adc, aic::Aic, pio::Pio, pit::Pit, pwm::Pwm, spi::Spi, ssc::Ssc, timer::Timer, twi::Twi,
    usart::Usart,
};
use crate::{Board, memory::Memory};

/// No address from here up aborts.
pub(crate) const START: u32 = 0xF000_0000;
/// The register that gives the time, and that programs poll while they wait.
const CLOCK: u32 = PIT + 0xC;

const TIMERS: u32 = 0xFFFA_0000;
const TWI: u32 = 0xFFFB_8000;
const USART1: u32 = 0xFFFC_4000;
const PWM: u32 = 0xFFFC_C000;
const SSC: u32 = 0xFFFD_4000;
const ADC: u32 = 0xFFFD_8000;
const SPI: u32 = 0xFFFE_0000;
const AIC: u32 = 0xFFFF_F000;
const PIO: u32 = 0xFFFF_F400;
const SYSTEM: u32 = 0xFFFF_FC00;
const CLOCK_STATUS: u32 = 0xFFFF_FC68;
const PIT: u32 = 0xFFFF_FD30;
const REMAP: u32 = 0xFFFF_FF00;
const FLASH_COMMAND: u32 = 0xFFFF_FF64;
const FLASH_STATUS: u32 = 0xFFFF_FF68;
const ADC_STATUS: u32 = ADC + 0x1C;

/// The oscillator, the PLL and every clock are ready.
const CLOCKS_READY: u32 = 0x70D;

#[derive(Clone, Default, Hash)]
pub(crate) struct Peripherals {
    adc: Adc,
    aic: Aic,
    pio: Pio,
    pit: Pit,
    pwm: Pwm,
    spi: Spi,
    ssc: Ssc,
    timers: [Timer; 3],
    twi: Twi,
    usart: Usart,
    others: BTreeMap<u32, u32>,
    board_due: u64,
    has_serial: bool,
    /// The cycle of the next event of any unit, or of the board.
    due: u64,
}

/// A unit's base, and the offset from it.
fn split(address: u32) -> (u32, u32) {
    (address & !0x3FF, address & 0x3FF)
}

impl Peripherals {
    #[inline]
    pub(crate) fn due(&self) -> u64 {
        self.due
    }

    #[inline]
    pub(crate) fn wants_irq(&self) -> bool {
        self.aic.wants_irq()
    }

    #[inline]
    pub(crate) fn wants_fiq(&self) -> bool {
        self.aic.wants_fiq()
    }

    /// Reads a register that programs poll, and whose reading changes nothing.
    #[inline]
    pub(crate) fn poll(&self, address: u32, now: u64) -> Option<u32> {
        match address {
            CLOCK => Some(self.pit.image(now)),
            ADC_STATUS => Some(self.adc.status()),
            _ => None,
        }
    }

    pub(crate) fn read(&mut self, address: u32, now: u64) -> u32 {
        let value = match split(address) {
            (TIMERS, offset @ ..0xC0) => {
                self.timers[offset as usize / 0x40].read(offset % 0x40, now)
            }
            (TWI, offset) => self.twi.read(offset),
            (USART1, offset) => self.usart.read(offset),
            (PWM, offset) => self.pwm.read(offset),
            (SSC, offset) => self.ssc.read(offset),
            (ADC, offset) => self.adc.read(offset),
            (SPI, offset) => self.spi.read(offset),
            (AIC, offset) => self.aic.read(offset),
            (PIO, offset) => self.pio.read(offset),
            _ => match address {
                PIT..=CLOCK => Some(self.pit.read(address - PIT, now)),
                CLOCK_STATUS => Some(CLOCKS_READY),
                FLASH_STATUS => Some(1),
                _ => None,
            },
        };
        self.settle(now);
        value.unwrap_or_else(|| self.others.get(&address).copied().unwrap_or(0))
    }

    pub(crate) fn write(
        &mut self,
        address: u32,
        value: u32,
        now: u64,
        memory: &mut Memory,
        board: &mut dyn Board,
    ) {
        let taken = match split(address) {
            (TIMERS, offset @ ..0xC0) => {
                self.timers[offset as usize / 0x40].write(offset % 0x40, value, now)
            }
            (TWI, offset) => self.twi.write(offset, value, now, board),
            (USART1, offset) => self.usart.write(offset, value, now),
            (PWM, offset) => self.pwm.write(offset, value, now),
            (SSC, offset) => self.ssc.write(offset, value, now, board),
            (ADC, offset) => self.adc.write(offset, value, now),
            (SPI, offset) => self.spi.write(offset, value, now),
            (AIC, offset) => self.aic.write(offset, value),
            (PIO, offset) => self.write_pins(offset, value, now, board),
            (SYSTEM, _) => self.write_system(address, value, now, memory),
            _ => None,
        };
        if taken.is_none() && address >= TIMERS {
            self.others.insert(address, value);
        }
        self.settle(now);
    }

    fn write_pins(
        &mut self,
        offset: u32,
        value: u32,
        now: u64,
        board: &mut dyn Board,
    ) -> Option<()> {
        let before = self.pio.drive();
        self.pio.write(offset, value)?;
        if self.pio.drive() != before {
            board.drive(now, self.pio.drive());
            self.take_signals(now, board);
        }
        Some(())
    }

    fn write_system(
        &mut self,
        address: u32,
        value: u32,
        now: u64,
        memory: &mut Memory,
    ) -> Option<()> {
        match address {
            PIT => self.pit.set_mode(value, now),
            REMAP if value & 1 != 0 => memory.toggle_remap(),
            FLASH_COMMAND => memory.command_flash(value),
            _ => return None,
        }
        Some(())
    }

    /// The board may have changed while the chip was not running.
    pub(crate) fn look_at_board(&mut self, now: u64, board: &mut dyn Board) {
        self.take_signals(now, board);
        self.settle(now);
    }

    fn take_signals(&mut self, now: u64, board: &mut dyn Board) {
        let signals = board.signals(now);
        (self.board_due, self.has_serial) = (signals.due.max(now + 1), signals.has_serial);
        let pins = self.pio.settle(signals.pins);
        for (timer, pin) in self.timers.iter_mut().zip(timer::PINS) {
            timer.set_pin(pins >> pin & 1 != 0, now);
        }
    }

    /// Runs the events that are due by `now`.
    #[inline]
    pub(crate) fn catch_up(&mut self, now: u64, memory: &mut Memory, board: &mut dyn Board) {
        while self.due <= now {
            self.run_event(now, memory, board);
            self.settle(now);
        }
    }

    fn run_event(&mut self, now: u64, memory: &mut Memory, board: &mut dyn Board) {
        let due = self.due;
        if self.twi.due == due {
            self.twi.move_byte(board);
        } else if self.adc.due == due {
            self.adc.convert(board);
        } else if self.pwm.due == due {
            self.pwm.end_period();
        } else if self.pit.due == due {
            self.pit.end_period();
        } else if self.spi.transmitter.due == due {
            self.spi.finish(memory, board);
        } else if self.ssc.transmitter.due == due {
            let sent = self.ssc.finish(memory);
            if !self.pio.owns(ssc::DATA_PIN) {
                board.ssc_write(due, sent.cycles, &sent.bytes);
            }
        } else if let Some(timer) = self.timers.iter_mut().find(|timer| timer.due == due) {
            timer.reach_goal();
        } else {
            if self.usart.transmitter.due == due {
                self.usart.finish(memory, board);
            } else if self.usart.arrival == due {
                self.usart.receive(memory, board);
            }
            self.take_signals(now, board);
        }
    }

    /// Passes the interrupt lines on, and finds the next event.
    #[inline]
    fn settle(&mut self, now: u64) {
        if self.has_serial {
            self.usart.expect_byte(now);
        }
        let [first, second, third] = &self.timers;
        let lines = [
            (1, self.pit.line()),
            (2, self.pio.line()),
            (4, self.adc.line()),
            (5, self.spi.line()),
            (7, self.usart.line()),
            (8, self.ssc.line()),
            (9, self.twi.line()),
            (10, self.pwm.line()),
            (12, first.line()),
            (13, second.line()),
            (14, third.line()),
        ];
        self.aic.set_lines(
            lines.iter().fold(0, |all, &(source, is_high)| all | u32::from(is_high) << source),
        );
        let times = [
            self.adc.due,
            self.pit.due,
            self.pwm.due,
            self.spi.transmitter.due,
            self.ssc.transmitter.due,
            self.twi.due,
            self.usart.transmitter.due,
            self.usart.arrival,
            first.due,
            second.due,
            third.due,
        ];
        self.due = times.into_iter().fold(self.board_due, u64::min);
    }
}
