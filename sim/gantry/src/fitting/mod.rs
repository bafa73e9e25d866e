//! Measuring a real gantry, and fitting the model's figures to the measurements.

mod colours;
mod columns;
mod estimate;
mod hardware;
mod log;
mod motor;
mod moves;
mod pins;
mod routine;

use std::path::Path;

use boardbench_config::{ScenarioError, stored::VERSION};
use boardbench_core::{Axis, Scenario};
use boardbench_hal::nxt::Colour;
use serde::Serialize;

pub use self::{estimate::Estimate, routine::routine};
use self::{
    estimate::{median, student},
    log::Log,
    moves::Moves,
};
use crate::{machine::GantrySettings, settings::GantryRig};

const FORMAT: u32 = 1;

/// What a log says of its machine.
#[derive(Debug, Clone, Serialize)]
pub struct Fit {
    /// The version of this layout. Fields may be added within a version.
    pub format: u32,
    /// The release that wrote it.
    pub version: String,
    /// The file.
    pub log: String,
    /// The volts of the battery at rest.
    pub battery: f64,
    /// Each axis that the log has.
    pub axes: Vec<AxisFit>,
    /// Each surface that it has.
    pub colours: Vec<ColourFit>,
    /// What the log has columns for and yet cannot determine, and why.
    pub undetermined: Vec<String>,
    /// What else is worth knowing.
    pub warnings: Vec<String>,
    /// The changes to a scenario's `[hardware]`.
    pub hardware: serde_json::Value,
}

/// One axis.
#[derive(Debug, Clone, Serialize)]
pub struct AxisFit {
    pub axis: Axis,
    pub motor: Option<MotorFit>,
    pub pins: Option<PinFit>,
}

/// A motor with its carriage.
#[derive(Debug, Clone, Serialize)]
pub struct MotorFit {
    /// Degrees a second for each volt beyond friction's.
    pub gain: Estimate,
    /// In seconds.
    pub time_constant: Estimate,
    /// The volts that it takes to move at all.
    pub friction: Estimate,
    /// The root mean square of measured less simulated, in counts, with the written settings.
    pub error: f64,
    /// The same with the settings as they were.
    pub error_before: f64,
    /// Each sample: its time, the measured count, and the count simulated with the written settings.
    pub samples: Vec<[f64; 3]>,
}

/// The pins of an axis.
#[derive(Debug, Clone, Serialize)]
pub struct PinFit {
    /// From pin to pin.
    pub counts_per_cell: Estimate,
    /// The mean of the pins that were crossed, in millimetres.
    pub width: Estimate,
    /// Each of those pins' widths, with the noise of measuring taken out.
    pub widths: Vec<f64>,
}

/// What the colour sensor gets from a surface.
#[derive(Debug, Clone, Serialize)]
pub struct ColourFit {
    /// The surface.
    pub colour: Colour,
    /// Red, green, blue and blank, as at 7.4 V.
    pub levels: [Estimate; 4],
}

impl Fit {
    /// Figures that a log cannot show, such as the battery's resistance, are those of `base`.
    pub fn of(path: &Path, base: &Scenario) -> Result<Self, ScenarioError> {
        let name = path.display().to_string();
        // The fitted figures are right only beside those that they were fitted with.
        let mut hardware = serde_json::Value::Null;
        hardware::overlay(
            &mut hardware,
            base.written().get("hardware").unwrap_or(&serde_json::Value::Null),
        );
        let mut base = GantryRig::of(base)?.hardware.clone();
        let log =
            Log::read(path, &base).map_err(|why| ScenarioError::new(format!("{name}: {why}")))?;
        let mut warnings = log.warnings.clone();
        match log.battery() {
            Some(volts) => base.battery.voltage.0 = volts,
            None => warnings.push(format!(
                "the log has no `battery`, so it is taken to be {}; gain and colours are as wrong as that is",
                base.battery.voltage
            )),
        }
        let battery = base.battery.voltage.0;
        let (axes, colours, undetermined) = Default::default();
        let mut fit = Self {
            format: FORMAT,
            version: VERSION.to_owned(),
            log: name,
            battery,
            axes,
            colours,
            undetermined,
            warnings,
            hardware,
        };
        fit.colours = colours::fit(&log, &base, &mut fit.warnings);
        Axis::BOTH.into_iter().for_each(|axis| fit.add_axis(&log, axis, &base));
        if fit.axes.is_empty() && fit.colours.is_empty() {
            return Err(ScenarioError::new(format!(
                "{}: it has neither counts nor colours",
                fit.log
            )));
        }
        let fitted = hardware::settle(&mut fit, &base)?;
        for AxisFit { axis, motor, .. } in &mut fit.axes {
            let Some(motor) = motor else { continue };
            let moves = Moves::of(&log, *axis);
            motor.error_before =
                moves.compare(&hardware::as_one_motor(&base, *axis), &base.battery).0;
            (motor.error, motor.samples) =
                moves.compare(&hardware::as_one_motor(&fitted, *axis), &base.battery);
        }
        Ok(fit)
    }

    fn add_axis(&mut self, log: &Log, axis: Axis, base: &GantrySettings) {
        if log.of(axis).all(|row| row.count.is_none()) {
            return;
        }
        let motor = log
            .of(axis)
            .any(|row| row.power.is_some())
            .then(|| motor::fit(&Moves::of(log, axis), base));
        let pins = log.of(axis).any(|row| row.pin.is_some()).then(|| pins::fit(log, axis, base));
        let (motor, pins) = (self.keep(axis, "motor", motor), self.keep(axis, "pins", pins));
        self.axes.push(AxisFit { axis, motor, pins });
    }

    fn keep<T>(&mut self, axis: Axis, part: &str, result: Option<Result<T, String>>) -> Option<T> {
        if result.is_none() {
            self.warnings.push(format!("the log has nothing on the {axis} axis's {part}"));
        }
        result?
            .map_err(|why| self.undetermined.push(format!("the {axis} axis's {part}: {why}")))
            .ok()
    }

    /// A file that a scenario can extend.
    pub fn hardware_file(&self) -> String {
        toml::to_string(&serde_json::json!({ "rig": "gantry", "hardware": self.hardware }))
            .expect("it is plain data")
    }
}
