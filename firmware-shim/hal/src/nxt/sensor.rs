//! How an input is set up, and what it reads.

use core::fmt;

use serde::{Deserialize, Serialize};

/// What the brick expects on an input. After a change, readings are invalid for a while.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SensorKind {
    /// Nothing; the raw level is still measured.
    None,
    /// A touch sensor; invalid for 20 ms.
    Touch,
    /// The NXT 2.0 colour sensor; invalid for 170 ms.
    Colour(Lamp),
    /// Any other sensor that gives a voltage, such as light or sound.
    Analogue,
    /// The ultrasonic sensor, which reads 255 when it hears no echo.
    Sonar,
    /// Any other sensor on the I2C bus.
    Digital,
}

/// What the colour sensor's lamp does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lamp {
    /// Flashes all three colours; the value is a [`Colour`] code.
    Full,
    /// Steady red; the value is the reflected light in per cent.
    Red,
    /// Steady green, likewise.
    Green,
    /// Steady blue, likewise.
    Blue,
    /// Dark; the value is the ambient light.
    Off,
}

/// How the raw level of a touch or analogue sensor becomes its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SensorMode {
    /// Unchanged.
    Raw,
    /// 1 when pressed, else 0, with no debouncing.
    Boolean,
    /// Presses and releases so far; changes within 100 ms of the last are ignored.
    Edges,
    /// Releases so far, debounced likewise.
    Pulses,
    /// 0 to 100, rising as the raw level falls.
    Percent,
}

/// An input's latest sample, which is up to a few milliseconds old.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// False while the sensor starts up, or if it is not the kind that was set.
    pub valid: bool,
    /// The converter's level, 0 to 1023. An open input reads 1023.
    pub raw: u16,
    /// The level as the kind and mode scale it; 0 if invalid.
    pub value: i16,
}

impl Reading {
    /// Whether the brick takes the level for a closed touch sensor.
    #[inline]
    pub fn pressed(self) -> bool {
        self.valid && self.raw <= 460
    }

    /// The colour, for a sensor set to [`Lamp::Full`].
    pub fn colour(self) -> Option<Colour> {
        Colour::ALL.into_iter().find(|&colour| self.valid && colour as i16 == self.value)
    }
}

/// The six answers of the colour sensor. Too little light reads as black.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Colour {
    Black = 1,
    Blue,
    Green,
    Yellow,
    Red,
    White,
}

impl Colour {
    /// In the order of their codes.
    pub const ALL: [Self; 6] =
        [Self::Black, Self::Blue, Self::Green, Self::Yellow, Self::Red, Self::White];
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The detector's level under each lamp colour, and with the lamp off.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Channels {
    pub red: u16,
    pub green: u16,
    pub blue: u16,
    pub blank: u16,
}

/// All that the colour sensor measured in one burst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColourReading {
    /// The brick's verdict.
    pub colour: Colour,
    /// Converter levels, 0 to 1023.
    pub raw: Channels,
    /// With the blank level taken off and the factory gains applied.
    pub calibrated: Channels,
}
