//! An input socket, with whatever is plugged into it.

use boardbench_nxt::levels::OPEN;

use super::{colour::ColourSensor, i2c::UltrasonicSensor};

/// What is plugged in, and what it senses now.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sensor {
    /// Nothing, or a sensor that only sets the co-processor's reading.
    Analogue(u16),
    /// The converter's levels with the lamp off, red, green and blue.
    Colour([u16; 4]),
    /// The distance in centimetres.
    Ultrasonic(u8),
}

/// The levels that the ARM drives the two digital pins to, where it does.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Lines {
    pub(super) clock: Option<bool>,
    pub(super) data: Option<bool>,
}

/// A colour sensor always listens, so that a script can tell that the firmware expects one.
#[derive(Clone, Hash)]
pub(crate) struct Input {
    pub(crate) sensor: Sensor,
    lines: Lines,
    colour: ColourSensor,
    ultrasonic: UltrasonicSensor,
}

impl Default for Input {
    fn default() -> Self {
        let (lines, colour, ultrasonic) = Default::default();
        Self { sensor: Sensor::Analogue(OPEN), lines, colour, ultrasonic }
    }
}

impl Input {
    /// A light sensor's lamp is on the clock pin.
    pub(crate) fn is_lamp_on(&self) -> bool {
        self.lines.clock == Some(true)
    }

    /// Whether the ARM has set up a colour sensor here, and whether for all its colours.
    pub(crate) fn colour_mode(&self) -> Option<bool> {
        self.colour.flashes()
    }

    /// The co-processor's reading.
    pub(super) fn level(&self) -> u16 {
        match self.sensor {
            Sensor::Analogue(level) => level,
            Sensor::Colour(_) => 0,
            Sensor::Ultrasonic(_) => OPEN,
        }
    }

    /// The ARM's own reading of the data pin.
    pub(super) fn data_level(&self) -> u16 {
        match (self.lines.data, self.sensor) {
            (None, Sensor::Colour(levels)) => levels[self.colour.lamp()],
            (driven, _) => OPEN * u16::from(driven.unwrap_or(self.pins()[1])),
        }
    }

    /// The clock and the data, while the ARM does not drive them.
    pub(super) fn pins(&self) -> [bool; 2] {
        match self.sensor {
            Sensor::Analogue(_) => [false; 2],
            Sensor::Colour(_) => [false, self.colour.data],
            Sensor::Ultrasonic(_) => [true, !self.ultrasonic.pulls_low],
        }
    }

    pub(super) fn drive(&mut self, now: u64, lines: Lines) {
        if std::mem::replace(&mut self.lines, lines) == lines {
            return;
        }
        self.colour.listen(now, lines.clock.unwrap_or(false), lines.data);
        if let Sensor::Ultrasonic(distance) = self.sensor {
            let [clock, data] = [lines.clock, lines.data].map(|level| level.unwrap_or(true));
            self.ultrasonic.listen(clock, data, distance);
        }
    }
}
