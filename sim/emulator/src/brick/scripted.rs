//! A script says what a program should read. This works out the sensor that makes it so.

use boardbench_hal::nxt::{Lamp, SensorKind};
use boardbench_nxt::levels::{CLOSED, OPEN, normalised, percent};

use crate::{
    board::{GAINS, Sensor},
    lego::IoMaps,
    machine::Machine,
};

/// A colour sensor's level with its lamp off, in a dim room.
const BLANK: u16 = 110;

/// The red, green and blue levels that the firmware names black, blue, green, yellow, red, white.
const COLOURS: [[u16; 3]; 6] =
    [[20, 20, 20], [60, 110, 260], [80, 260, 90], [400, 330, 90], [380, 80, 60], [400, 400, 400]];

/// What the firmware makes of a scaled level.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Raw,
    Percent,
    Boolean,
}

/// The sensor that the firmware takes an input to have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expected {
    Touch,
    Analogue(SensorKind, Mode),
    /// A value of 0 or 1 is a switch's, and any other is a light sensor's per cent.
    TouchOrLight,
    FullColour,
    OneColour(Mode),
    Ultrasonic,
}

impl Expected {
    /// LEGO's firmware says so in its IO map. With any other, it is judged from the pins.
    pub(super) fn on(input: usize, machine: &Machine, maps: Option<&IoMaps>) -> Self {
        let Some(maps) = maps else {
            return match machine.board.inputs[input].colour_mode() {
                _ if machine.board.coprocessor.supplies_nine_volts(input) => Self::Ultrasonic,
                Some(true) => Self::FullColour,
                Some(false) => Self::OneColour(Mode::Percent),
                None => Self::TouchOrLight,
            };
        };
        let [kind, mode] = maps.sensor(&machine.chip, input);
        let mode = match mode & 0xE0 {
            0x20..=0x60 => Mode::Boolean,
            0x80 => Mode::Percent,
            _ => Mode::Raw,
        };
        match kind {
            0 | 1 => Self::Touch,
            3 => Self::Analogue(SensorKind::RcxLight, mode),
            5 | 6 => Self::Analogue(SensorKind::ReflectedLight, mode),
            7 | 8 => Self::Analogue(SensorKind::SoundDb, mode),
            10 | 11 => Self::Ultrasonic,
            13 => Self::FullColour,
            14..=18 => Self::OneColour(mode),
            _ => Self::Analogue(SensorKind::Analogue, mode),
        }
    }

    pub(super) fn reading(self, value: i16) -> Sensor {
        match self {
            Self::TouchOrLight if value > 1 => {
                Sensor::Analogue(level(SensorKind::ReflectedLight, Mode::Percent, value))
            }
            Self::Touch | Self::TouchOrLight => {
                Sensor::Analogue(if value == 0 { OPEN } else { CLOSED })
            }
            Self::Analogue(kind, mode) => Sensor::Analogue(level(kind, mode, value)),
            Self::OneColour(mode) => {
                Sensor::Colour([level(SensorKind::Colour(Lamp::Red), mode, value); 4])
            }
            Self::Ultrasonic => Sensor::Ultrasonic(value.clamp(0, 255) as u8),
            Self::FullColour => {
                let levels = COLOURS[value.clamp(1, 6) as usize - 1];
                let [red, green, blue] =
                    [0, 1, 2].map(|at| BLANK + (f64::from(levels[at]) / GAINS[at]).ceil() as u16);
                Sensor::Colour([BLANK, red, green, blue])
            }
        }
    }
}

/// The converter's level whose reading is nearest to `value`.
fn level(kind: SensorKind, mode: Mode, value: i16) -> u16 {
    let reading = |level: u16| match mode {
        Mode::Percent => percent(normalised(kind, level)),
        Mode::Raw | Mode::Boolean => normalised(kind, level) as i16,
    };
    // A low level reads as true.
    let wanted = match (mode, value) {
        (Mode::Boolean, 0) => OPEN as i16,
        (Mode::Boolean, _) => 0,
        _ => value,
    };
    (0..=OPEN).min_by_key(|&level| reading(level).abs_diff(wanted)).unwrap_or(OPEN)
}
