//! How an input is set up, and what it reads.

use core::fmt;

use serde::{Deserialize, Serialize};

/// What the brick expects on an input. After a change, readings are invalid for a while.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SensorKind {
    /// No sensor. The raw level is still measured.
    None,
    /// A touch sensor; invalid for 20 ms.
    Touch,
    /// The NXT 2.0 colour sensor; invalid for 170 ms.
    Colour(Lamp),
    /// A sensor that gives a voltage and has no kind of its own here, such as a gyroscope.
    Analogue,
    /// The ultrasonic sensor, which reads [`NO_ECHO`] when it hears no echo.
    Sonar,
    /// Any other sensor on the I2C bus.
    Digital,
    /// The NXT's light sensor, with its lamp on.
    ReflectedLight,
    /// The NXT's light sensor, with its lamp off.
    AmbientLight,
    /// The sound sensor, measuring all frequencies alike.
    SoundDb,
    /// The sound sensor, weighted for the human ear.
    SoundDba,
    /// The older light sensor of the RCX, which the brick powers through the input.
    RcxLight,
}

/// What the colour sensor's lamp does. With any but `Full`, the sensor is a light sensor whose
/// [`SensorMode`] scales its [light level](Reading::light_level).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lamp {
    /// Flashes all three colours; the value is a [`Colour`] code in any mode.
    Full,
    /// Steady red, to measure the reflected light.
    Red,
    /// Steady green, to measure the reflected light.
    Green,
    /// Steady blue, to measure the reflected light.
    Blue,
    /// Dark, to measure the ambient light.
    Off,
}

/// How a sensor's raw level becomes its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SensorMode {
    /// The raw level itself, or for a colour or light sensor, its light level.
    Raw,
    /// 1 when pressed or dark, else 0, with no debouncing.
    Boolean,
    /// Presses and releases so far; changes within 100 ms of the last are ignored.
    Edges,
    /// The number of releases so far, debounced as for `Edges`.
    Pulses,
    /// 0 to 100. It rises as the raw level falls, or for a colour or light sensor, with the light.
    Percent,
}

/// An input's latest sample, which is up to a few milliseconds old.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// False while the sensor starts up, or if it is not the kind that was set.
    pub valid: bool,
    /// The converter's level, 0 to 1023. An open input reads 1023, and so does a colour
    /// sensor that is set to [`Lamp::Full`].
    pub raw: u16,
    /// The level as the kind and mode scale it; 0 if invalid.
    pub value: i16,
}

/// What the ultrasonic sensor reads when it hears no echo.
pub const NO_ECHO: u8 = 255;

/// The brick reads a level up to this as true.
const BOOLEAN_THRESHOLD: u16 = 460;

impl Reading {
    /// Whether the brick reads the level as a closed touch sensor.
    #[inline]
    pub fn pressed(self) -> bool {
        self.valid && self.raw <= BOOLEAN_THRESHOLD
    }

    /// The light level, from 0 to 1023, of a colour sensor whose lamp is steady or off. As in
    /// LEGO's firmware, it is the raw level minus the dark level, scaled to fill the range.
    pub fn light_level(self) -> u16 {
        const DARKNESS: u32 = 71;
        const USED_PERCENT: u32 = 93;
        (u32::from(self.raw).saturating_sub(DARKNESS) * 100 / USED_PERCENT).min(1023) as u16
    }

    /// The light level, from 0 to 1023, of the NXT's light sensor. Its raw level falls as the light
    /// grows, and LEGO's firmware inverts it and scales it to fill the range.
    pub fn light_sensor_level(self) -> u16 {
        const BRIGHTEST: u32 = 200;
        const USED_PERCENT: u32 = 68;
        1023 - (u32::from(self.raw).saturating_sub(BRIGHTEST) * 100 / USED_PERCENT).min(1023) as u16
    }

    /// Whether [`SensorMode::Boolean`] gives 1, for a colour sensor whose lamp is steady or off.
    pub fn is_dark(self) -> bool {
        self.valid && self.light_level() <= BOOLEAN_THRESHOLD
    }

    /// The colour, for a sensor set to [`Lamp::Full`].
    pub fn colour(self) -> Option<Colour> {
        Colour::ALL.into_iter().find(|&colour| self.valid && colour as i16 == self.value)
    }
}

/// The six colours that the colour sensor reports. Too little light reads as black.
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
    /// Every colour, in the order of their codes.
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
    /// The colour as the brick classifies it.
    pub colour: Colour,
    /// Converter levels, 0 to 1023.
    pub raw: Channels,
    /// The levels after subtracting the blank level and applying the factory gains.
    pub calibrated: Channels,
}
