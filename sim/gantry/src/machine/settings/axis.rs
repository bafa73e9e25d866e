//! The description of one axis, and the geometry that follows from it.

use std::ops::RangeInclusive;

use boardbench_config::SettingError;
use boardbench_core::Axis;
use boardbench_units::{Force, Length, Mass, Share, within};
use serde::{Deserialize, Serialize};

use super::{GantrySettings, Marks};
use crate::machine::position::{Pins, Position};

const PINS_MAX: usize = 40;

/// A rack, its pinion and its pins.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AxisSettings {
    /// Whether positive power moves towards lower numbers (sourced).
    pub reversed: bool,
    /// Teeth on the pinion (assumed). On a rack of 3.2 mm pitch, 8 make a cell 225 counts. More is
    /// faster, and overshoots further.
    pub pinion_teeth: u8,
    /// Turns of the motor for one of the pinion (assumed).
    pub gear_ratio: f64,
    /// Where the dropper stands at power-up, in cells or as a length, between the end stops
    /// (sourced).
    pub start: Position,
    /// The marks that the axis finds its position by (sourced). Lines are numbered and placed as
    /// pins are.
    pub marks: Marks,
    /// The number of the lowest pin (sourced). The default is lower if the sensor's offset needs
    /// it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_pin: Option<i8>,
    /// A count of pins, or a list of their positions. By default there are enough for the dropper
    /// and the sensor to reach every cell, which is the sourced 11 on a board of 10.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pins: Option<Pins>,
    /// The travel over which a pin holds the switch closed (assumed).
    pub pin_width: Length,
    /// Each pin is narrower than `pin_width` by up to this, drawn from the seed (assumed).
    pub pin_narrowing: Length,
    /// Standard deviation of each pin's place, drawn from the seed (assumed).
    pub pin_error: Length,
    /// The distance from an end pin's centre to the end stop (assumed).
    pub end_margin: Length,
    /// Play in the gearbox and the rack together (assumed).
    pub backlash: Length,
    /// The mass that the axis moves (assumed).
    pub mass: Mass,
    /// Sliding friction (assumed).
    pub friction: Force,
    /// The chance that a tooth is skipped, each time the torque exceeds 25 Ncm (assumed).
    pub skip_chance: Share,
}

impl AxisSettings {
    /// The pitch of a LEGO rack, in millimetres.
    pub(crate) const TOOTH: f64 = 3.2;

    pub(crate) fn millimetres_per_degree(&self) -> f64 {
        f64::from(self.pinion_teeth) * Self::TOOTH / 360.0 / self.gear_ratio
    }
}

impl GantrySettings {
    /// Encoder counts from one cell to the next.
    pub(crate) fn counts_per_cell(&self, axis: Axis) -> f64 {
        let settings = self.axis(axis);
        let teeth = self.board.pitch.0 / AxisSettings::TOOTH;
        teeth * 360.0 * settings.gear_ratio / f64::from(settings.pinion_teeth)
    }

    /// Whole cells from the dropper to where the colour sensor is meant to be.
    pub(crate) fn sensor_offset(&self, axis: Axis) -> i8 {
        [self.colour.offset_x, self.colour.offset_y][axis as usize]
    }

    /// The numbers of an axis's pins. Pin `n` belongs to column or row `n`.
    pub(crate) fn pin_numbers(&self, axis: Axis) -> RangeInclusive<i32> {
        let (settings, offset) = (self.axis(axis), i32::from(self.sensor_offset(axis)));
        let default = if axis == Axis::X { 1 } else { 0 };
        let first = settings.first_pin.map_or(default.min(1 - offset), i32::from);
        first..=match &settings.pins {
            None => i32::from(self.board.size) - offset.min(0),
            Some(Pins::Count(count)) => first + i32::from(*count) - 1,
            Some(Pins::At(list)) => first + list.len() as i32 - 1,
        }
    }

    /// Where the pins are meant to be, in millimetres.
    pub(crate) fn pin_places(&self, axis: Axis) -> Vec<f64> {
        let pitch = self.board.pitch;
        match &self.axis(axis).pins {
            Some(Pins::At(list)) => list.iter().map(|pin| pin.millimetres(pitch)).collect(),
            _ => self.pin_numbers(axis).map(|pin| f64::from(pin) * pitch.0).collect(),
        }
    }

    /// The least distance from one pin to the next.
    pub(super) fn pin_gap(&self, axis: Axis) -> f64 {
        let places = self.pin_places(axis);
        places.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::INFINITY, f64::min)
    }

    /// The range between the end stops, in millimetres.
    pub(crate) fn travel(&self, axis: Axis) -> RangeInclusive<f64> {
        let (pins, margin) = (self.pin_places(axis), self.axis(axis).end_margin.0);
        pins[0] - margin..=pins[pins.len() - 1] + margin
    }

    pub(super) fn check_axis(&self, axis: Axis) -> Result<(), SettingError> {
        let settings = self.axis(axis);
        within("pinion_teeth", settings.pinion_teeth, 8.0..=56.0)?;
        within("gear_ratio", settings.gear_ratio, 0.1..=50.0)?;
        within("first_pin", settings.first_pin.unwrap_or(0), -10.0..=4.0)?;
        within("pin_width", settings.pin_width, 0.1..=100.0)?;
        within("pin_narrowing", settings.pin_narrowing, 0.0..=100.0)?;
        within("pin_error", settings.pin_error, 0.0..=5.0)?;
        within("end_margin", settings.end_margin, 0.0..=500.0)?;
        within("backlash", settings.backlash, 0.0..=10.0)?;
        within("mass", settings.mass, 0.0..=20_000.0)?;
        within("friction", settings.friction, 0.0..=500.0)?;
        within("skip_chance", settings.skip_chance, 0.0..=1.0)?;
        self.check_pins(axis)?;
        let start = Length(settings.start.millimetres(self.board.pitch));
        Ok(within("start", start, self.travel(axis))?)
    }

    fn check_pins(&self, axis: Axis) -> Result<(), SettingError> {
        let places = self.pin_places(axis);
        within("pins", places.len() as u32, 1.0..=PINS_MAX as f64)?;
        for &place in &places {
            within("pins", Length(place), -5e3..=5e3)?;
        }
        let gap = self.pin_gap(axis);
        if gap <= 0.0 {
            return Err(SettingError::new("pins", "the positions must be in rising order"));
        }
        let width = self.axis(axis).pin_width;
        if width.0 >= gap && self.axis(axis).marks == Marks::Pins {
            let message =
                format!("pins {width} wide would touch, since they are {} apart", Length(gap));
            return Err(SettingError::new("pin_width", message));
        }
        Ok(())
    }
}
