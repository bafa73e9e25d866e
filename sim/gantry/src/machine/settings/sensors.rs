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
    /// Whole cells from the dropper to the sensor along X, by design (sourced).
    pub offset_x: i8,
    /// Whole cells from the dropper to the sensor along Y, by design (sourced).
    pub offset_y: i8,
    /// Its mounting error along X, of which no firmware is told (assumed).
    pub error_x: Length,
    /// Its mounting error along Y, of which no firmware is told (assumed).
    pub error_y: Length,
    /// The diameter of the spot that it sees (assumed).
    pub spot: Length,
    /// How often the brick samples it, in whole milliseconds (sourced).
    pub period: Time,
    /// The time that a sample is smeared over while moving (assumed).
    pub exposure: Time,
    /// Standard deviation of each calibrated channel (assumed).
    pub noise: f64,
    /// The voltage at which the lamp would go dark (derived).
    pub lamp_cutoff: Voltage,
    /// What each colour gives when it fills the spot, at 7.4 V.
    pub levels: ColourLevels,
}

/// Calibrated red, green, blue and blank levels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ColourLevels {
    /// The red, green, blue and blank levels of black (assumed).
    pub black: [u16; 4],
    /// The red, green, blue and blank levels of blue (sourced).
    pub blue: [u16; 4],
    /// The red, green, blue and blank levels of green (sourced).
    pub green: [u16; 4],
    /// The red, green, blue and blank levels of yellow (sourced).
    pub yellow: [u16; 4],
    /// The red, green, blue and blank levels of red (sourced).
    pub red: [u16; 4],
    /// The red, green, blue and blank levels of white (assumed).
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
