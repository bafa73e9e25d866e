//! The description of the gantry's sensors.

use boardbench_hal::nxt::Colour;
use boardbench_parts::{Detector, Pose, Stream, lamp_brightness};
use boardbench_units::{Length, OutOfRange, Time, Voltage, within};
use serde::{Deserialize, Serialize};

use super::GantrySettings;

/// The colour sensor.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ColourSettings {
    /// Whole cells from the dropper to the sensor along X, by design (default -1, sourced).
    pub offset_x: i8,
    /// Whole cells from the dropper to the sensor along Y, by design (default 0, sourced).
    pub offset_y: i8,
    /// Its mounting error along X, of which no firmware is told (default 0.3 mm, assumed).
    pub error_x: Length,
    /// Its mounting error along Y, of which no firmware is told (default 0.3 mm, assumed).
    pub error_y: Length,
    /// The diameter of the spot that it sees (default 9 mm, assumed).
    pub spot: Length,
    /// How often the brick samples it, in whole milliseconds (default 3 ms, sourced).
    pub period: Time,
    /// The time that a sample is smeared over while moving (default 3 ms, assumed).
    pub exposure: Time,
    /// Standard deviation of each calibrated channel (default 2, assumed).
    pub noise: f64,
    /// The voltage at which the lamp would go dark (default 4.7 V, derived).
    pub lamp_cutoff: Voltage,
    /// What each colour gives when it fills the spot, at 7.4 V.
    pub levels: ColourLevels,
}

/// Calibrated red, green, blue and blank levels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ColourLevels {
    /// The red, green, blue and blank levels of black (default `[12, 12, 12, 10]`, assumed).
    pub black: [u16; 4],
    /// The red, green, blue and blank levels of blue (default `[23, 44, 127, 32]`, sourced).
    pub blue: [u16; 4],
    /// The red, green, blue and blank levels of green (default `[19, 61, 32, 22]`, sourced).
    pub green: [u16; 4],
    /// The red, green, blue and blank levels of yellow (default `[175, 113, 43, 54]`, sourced).
    pub yellow: [u16; 4],
    /// The red, green, blue and blank levels of red (default `[154, 14, 16, 55]`, sourced).
    pub red: [u16; 4],
    /// The red, green, blue and blank levels of white (default `[150, 150, 150, 110]`, assumed).
    pub white: [u16; 4],
}

impl ColourSettings {
    /// What [`levels`](Self::levels) are multiplied by at this voltage.
    pub(crate) fn brightness(&self, volts: f64) -> f64 {
        lamp_brightness(volts, self.lamp_cutoff.0)
    }

    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        within("offset_x", self.offset_x, -5.0..=5.0)?;
        within("offset_y", self.offset_y, -5.0..=5.0)?;
        within("error_x", self.error_x, -100.0..=100.0)?;
        within("error_y", self.error_y, -100.0..=100.0)?;
        within("spot", self.spot, 0.5..=40.0)?;
        within("period", self.period, 0.001..=0.1)?;
        within("exposure", self.exposure, 0.0..=0.5)?;
        within("noise", self.noise, 0.0..=500.0)?;
        within("lamp_cutoff", self.lamp_cutoff, 0.0..=7.0)
    }
}

impl ColourLevels {
    pub(crate) fn of(&self, colour: Colour) -> [f64; 4] {
        let levels = match colour {
            Colour::Black => self.black,
            Colour::Blue => self.blue,
            Colour::Green => self.green,
            Colour::Yellow => self.yellow,
            Colour::Red => self.red,
            Colour::White => self.white,
        };
        levels.map(f64::from)
    }
}

impl GantrySettings {
    /// Creates the lamp and the detector of one of the gantry's colour sensors.
    pub(in crate::machine) fn detector(&self, pose: Pose, rng: Stream) -> Detector {
        Detector::new(
            self.colour.noise,
            self.colour.lamp_cutoff.0,
            self.battery.voltage.0,
            pose,
            rng,
        )
    }
}
