//! The ultrasonic sensor, as a device on an I2C bus.

use boardbench_hal::nxt::NO_ECHO;

// Its registers.
const INTERVAL: u8 = 0x40;
const COMMAND: u8 = 0x41;
const FIRST_ECHO: u8 = 0x42;
const SECOND_ECHO: u8 = 0x43;
const LAST_ECHO: u8 = 0x49;
const ZERO: u8 = 0x50;
const SCALE_DIVISOR: u8 = 0x52;

// Its commands.
const CONTINUOUS: u8 = 2;
const RESET: u8 = 4;

/// The zero, the scale factor and the scale divisor.
const FACTORY_CALIBRATION: [u8; 3] = [0, 1, 14];

/// The sensor's registers. Its interval and calibration are kept, but change no measurement.
#[derive(Debug, Clone, Hash)]
pub struct Ultrasonic {
    /// The register that the next read starts at.
    register: u8,
    interval: u8,
    command: u8,
    calibration: [u8; 3],
    /// The distance when it was last given a command, which it keeps unless it measures continuously.
    held: u8,
}

impl Default for Ultrasonic {
    fn default() -> Self {
        let calibration = FACTORY_CALIBRATION;
        Self { register: 0, interval: 1, command: CONTINUOUS, calibration, held: NO_ECHO }
    }
}

impl Ultrasonic {
    /// Its address for writing, as it goes over the bus.
    pub const ADDRESS: u8 = 0x02;

    /// Takes a register's number and any values for it, and gives the bytes that a read then gets.
    pub fn exchange(&mut self, data: &[u8], distance: u8) -> impl Iterator<Item = u8> {
        if let [first, values @ ..] = data {
            self.register = *first;
            for (register, &value) in (*first..=u8::MAX).zip(values) {
                self.write(register, value, distance);
            }
        }
        // These are not one run of memory: each register has an answer of its own.
        let answer: Vec<u8> = match self.register {
            0x00 => b"V1.0".into(),
            0x08 => b"LEGO".into(),
            0x10 => b"Sonar".into(),
            register @ 0x11..=0x13 => FACTORY_CALIBRATION[usize::from(register - 0x11)..].into(),
            0x14 => b"10E-2m".into(),
            first => {
                (first..=SCALE_DIVISOR).map(|register| self.read(register, distance)).collect()
            }
        };
        answer.into_iter().chain(std::iter::repeat(0))
    }

    fn write(&mut self, register: u8, value: u8, distance: u8) {
        match register {
            INTERVAL => self.interval = value,
            COMMAND if value == RESET => *self = Self::default(),
            COMMAND => (self.command, self.held) = (value, distance),
            ZERO..=SCALE_DIVISOR => self.calibration[usize::from(register - ZERO)] = value,
            _ => {}
        }
    }

    fn read(&self, register: u8, distance: u8) -> u8 {
        match register {
            INTERVAL => self.interval,
            COMMAND => self.command,
            FIRST_ECHO if self.command == CONTINUOUS => distance,
            FIRST_ECHO => self.held,
            SECOND_ECHO..=LAST_ECHO => NO_ECHO,
            ZERO..=SCALE_DIVISOR => self.calibration[usize::from(register - ZERO)],
            _ => 0,
        }
    }
}
