//! Measuring a real gantry, and fitting the model's parameters to the measurements.

mod colours;
mod columns;
mod error;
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

use self::{
    error::Undetermined,
    estimate::{median, t_value},
    log::Log,
    moves::Moves,
};
pub use self::{estimate::Estimate, routine::routine};
use crate::{machine::GantrySettings, settings::GantryRig};

const FORMAT: u32 = 1;

/// The parameters of a machine, as estimated from its log.
#[derive(Debug, Clone, Serialize)]
pub struct Fit {
    /// The version of this layout. Fields may be added within a version.
    pub format: u32,
    /// The release of boardbench that made the fit.
    pub version: String,
    /// The path of the log.
    pub log: String,
    /// The battery's voltage at rest.
    pub battery: f64,
    /// The results for each axis in the log.
    pub axes: Vec<AxisFit>,
    /// The results for each surface in the log.
    pub colours: Vec<ColourFit>,
    /// The parameters that the log has columns for but cannot determine, each with the reason.
    pub undetermined: Vec<String>,
    /// Warnings about the log and the fit.
    pub warnings: Vec<String>,
    /// The changes to a scenario's `[hardware]`.
    pub hardware: serde_json::Value,
}

/// The results for one axis.
#[derive(Debug, Clone, Serialize)]
pub struct AxisFit {
    /// Which axis it is.
    pub axis: Axis,
    /// Its motor, if the log determines it.
    pub motor: Option<MotorFit>,
    /// Its pins, if the log determines them.
    pub pins: Option<PinFit>,
}

/// The fitted parameters of a motor together with its carriage.
#[derive(Debug, Clone, Serialize)]
pub struct MotorFit {
    /// The speed, in degrees a second, for each volt beyond what friction takes.
    pub gain: Estimate,
    /// The time constant, in seconds.
    pub time_constant: Estimate,
    /// The voltage that is needed to overcome friction.
    pub friction: Estimate,
    /// The seconds by which the counts lag the powers. That is the brick's doing or the line's, and
    /// so is no part of the fitted settings.
    pub dead_time: Estimate,
    /// The root mean square difference, in counts, between the log and a simulation with the fitted
    /// settings.
    pub error: f64,
    /// The root mean square difference, in counts, with the original settings.
    pub error_before: f64,
    /// Each sample: its time, the measured count, and the count simulated with the fitted settings.
    pub samples: Vec<[f64; 3]>,
}

/// The fitted spacing and widths of an axis's pins.
#[derive(Debug, Clone, Serialize)]
pub struct PinFit {
    /// The encoder counts from one pin to the next.
    pub counts_per_cell: Estimate,
    /// The mean width of the pins that were crossed, in millimetres.
    pub width: Estimate,
    /// The width of each pin that was crossed, corrected for measurement noise.
    pub widths: Vec<f64>,
}

/// What the colour sensor gets from a surface.
#[derive(Debug, Clone, Serialize)]
pub struct ColourFit {
    /// The colour of the surface.
    pub colour: Colour,
    /// The red, green, blue and blank levels, scaled to 7.4 V.
    pub levels: [Estimate; 4],
}

impl Fit {
    /// Fits the model to the log at `path`. Parameters that a log cannot show, such as the
    /// battery's resistance, are taken from `base`.
    pub fn of(path: &Path, base: &Scenario) -> Result<Self, ScenarioError> {
        let name = path.display().to_string();
        // The fitted values are valid only together with the settings that they were fitted with.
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

        let mut fit = Self {
            format: FORMAT,
            version: VERSION.to_owned(),
            log: name,
            battery,
            axes: Vec::new(),
            colours: Vec::new(),
            undetermined: Vec::new(),
            warnings,
            hardware,
        };
        fit.colours = colours::fit(&log, &base, &mut fit.warnings);
        for axis in Axis::BOTH {
            fit.add_axis(&log, axis, &base);
        }
        if fit.axes.is_empty() && fit.colours.is_empty() {
            return Err(ScenarioError::new(format!(
                "{}: it has neither counts nor colours",
                fit.log
            )));
        }
        let fitted = hardware::apply_fit(&mut fit, &log, &base)?;
        for AxisFit { axis, motor, .. } in &mut fit.axes {
            let Some(motor) = motor else { continue };
            let moves = Moves::of(&log, *axis);
            let dead_time = motor.dead_time.value;
            let compare = |hardware| {
                moves.compare(
                    &hardware::equivalent_motor(hardware, *axis),
                    &base.battery,
                    dead_time,
                )
            };
            motor.error_before = compare(&base).0;
            (motor.error, motor.samples) = compare(&fitted);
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
        let (motor, pins) =
            (self.fit_or_explain(axis, "motor", motor), self.fit_or_explain(axis, "pins", pins));
        self.axes.push(AxisFit { axis, motor, pins });
    }

    /// Returns a part's fit if there is one, and otherwise records why there is none.
    fn fit_or_explain<T>(
        &mut self,
        axis: Axis,
        part: &str,
        result: Option<Result<T, Undetermined>>,
    ) -> Option<T> {
        match result {
            Some(Ok(fit)) => return Some(fit),
            Some(Err(why)) => self.undetermined.push(format!("the {axis} axis's {part}: {why}")),
            None => self.warnings.push(format!("the log has nothing on the {axis} axis's {part}")),
        }
        None
    }

    /// Returns the text of a TOML file that a scenario can extend.
    pub fn hardware_file(&self) -> String {
        toml::to_string(&serde_json::json!({ "rig": "gantry", "hardware": self.hardware }))
            .expect("it is plain data")
    }
}
