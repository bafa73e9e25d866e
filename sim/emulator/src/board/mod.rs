//! The NXT's circuit board: which device is on which of the chip's pins and buses.

mod bluetooth;
mod colour;
mod coprocessor;
mod encoder;
mod i2c;
mod input;
mod lcd;
mod speaker;

use boardbench_arm7::{Board, Drive, NEVER, Signals};

use self::{bluetooth::Bluetooth, encoder::Encoder, input::Lines, speaker::Speaker};
pub(crate) use self::{
    colour::GAINS,
    coprocessor::{Coprocessor, Output, PowerCut},
    input::{Input, Sensor},
    lcd::{Lcd, Pages},
};

/// The chip's master clock.
pub(crate) const CLOCK_HZ: u64 = 48_054_850;
const CYCLES_PER_MS: u64 = CLOCK_HZ / 1000;

/// Each motor's counted pin and direction pin.
const ENCODER_PINS: [[u32; 2]; 3] = [[15, 1], [26, 9], [0, 8]];
/// Each input's clock pin and data pin, and the converter's channel on that data pin.
const INPUT_PINS: [[u32; 2]; 4] = [[23, 18], [28, 19], [29, 20], [30, 2]];
const INPUT_CHANNELS: [u32; 4] = [1, 2, 3, 7];
/// The two-wire bus has pull-up resistors.
const TWI_PINS: u32 = 1 << 3 | 1 << 4;
const LCD_DATA_PIN: u32 = 12;
const BLUETOOTH_RESET_PIN: u32 = 11;
const BLUETOOTH_STREAM_PIN: u32 = 27;
const BLUETOOTH_STREAM_CHANNEL: u32 = 6;

#[derive(Clone, Default, Hash)]
pub(crate) struct NxtBoard {
    pub(crate) coprocessor: Coprocessor,
    pub(crate) encoders: [Encoder; 3],
    pub(crate) inputs: [Input; 4],
    pub(crate) lcd: Lcd,
    pub(crate) speaker: Speaker,
    pub(crate) bluetooth: Bluetooth,
    drive: Drive,
}

/// The level that the chip drives a pin to, if it drives it.
fn level(drive: Drive, pin: u32) -> Option<bool> {
    (drive.driven >> pin & 1 != 0).then_some(drive.high >> pin & 1 != 0)
}

impl NxtBoard {
    /// Starts the millisecond that has this number, at the cycle `now`.
    pub(crate) fn tick(&mut self, number: u64, now: u64) {
        self.coprocessor.tick(number, self.inputs.each_ref().map(Input::level));
        self.bluetooth.tick();
        self.speaker.tick(now);
    }
}

impl Board for NxtBoard {
    fn signals(&mut self, now: u64) -> Signals {
        let place = |levels: [bool; 2], pins: [u32; 2]| {
            u32::from(levels[0]) << pins[0] | u32::from(levels[1]) << pins[1]
        };
        let (mut pins, mut due) = (TWI_PINS, NEVER);
        for (encoder, its_pins) in self.encoders.iter_mut().zip(ENCODER_PINS) {
            pins |= place(encoder.levels(now), its_pins);
            due = due.min(encoder.due());
        }
        for (input, its_pins) in self.inputs.iter().zip(INPUT_PINS) {
            pins |= place(input.pins(), its_pins);
        }
        Signals { pins, has_serial: self.bluetooth.has_byte(), due }
    }

    fn drive(&mut self, now: u64, drive: Drive) {
        self.drive = drive;
        for (input, [clock, data]) in self.inputs.iter_mut().zip(INPUT_PINS) {
            input.drive(now, Lines { clock: level(drive, clock), data: level(drive, data) });
        }
        let is_high = |pin| level(drive, pin) == Some(true);
        self.bluetooth.set_pins(is_high(BLUETOOTH_RESET_PIN), is_high(BLUETOOTH_STREAM_PIN));
    }

    /// The channel that shows a USB cable stays low.
    fn analogue(&mut self, channel: u32) -> u16 {
        match INPUT_CHANNELS.iter().position(|&its| its == channel) {
            Some(port) => self.inputs[port].data_level(),
            None if channel == BLUETOOTH_STREAM_CHANNEL && self.bluetooth.offers_stream() => 1023,
            None => 0,
        }
    }

    fn twi_start(&mut self, address: u8) -> bool {
        self.coprocessor.start(address)
    }

    fn twi_write(&mut self, byte: u8) {
        self.coprocessor.write(byte);
    }

    fn twi_read(&mut self) -> u8 {
        self.coprocessor.read()
    }

    fn twi_stop(&mut self) {
        self.coprocessor.stop();
    }

    fn spi_write(&mut self, bytes: &[u8]) {
        match level(self.drive, LCD_DATA_PIN) {
            Some(true) => self.lcd.write_data(bytes),
            _ => self.lcd.write_commands(bytes),
        }
    }

    fn serial_write(&mut self, bytes: &[u8]) {
        self.bluetooth.write(bytes);
    }

    fn serial_read(&mut self) -> Option<u8> {
        self.bluetooth.read()
    }

    fn ssc_clock_set(&mut self) {
        self.speaker.has_started = true;
    }

    fn ssc_write(&mut self, now: u64, cycles: u64, bytes: &[u8]) {
        self.speaker.play(now, cycles, bytes);
    }
}
