//! Converts fitted values to the keys of `[hardware]`.

use boardbench_config::ScenarioError;
use boardbench_core::Axis;
use boardbench_parts::MotorSettings;
use serde_json::{Value, json};

use super::{Fit, MotorFit, motor};
use crate::machine::GantrySettings;

/// Motors that differ by more than this fraction get a warning.
const ALIKE: f64 = 0.1;

/// Metres that an axis moves for each radian of its motor.
fn lever(hardware: &GantrySettings, axis: Axis) -> f64 {
    (hardware.board.pitch.0 / hardware.counts_per_cell(axis)).to_degrees() / 1000.0
}

/// A motor that behaves as this axis's does with its carriage.
pub(super) fn as_one_motor(hardware: &GantrySettings, axis: Axis) -> MotorSettings {
    let (mut motor, settings, lever) =
        (hardware.motor.clone(), hardware.axis(axis), lever(hardware, axis));
    motor.friction.0 += settings.friction.0 * lever;
    motor.inertia.0 += settings.mass.0 / 1000.0 * lever * lever;
    motor
}

/// Merges the fitted values into `fit.hardware`, and returns `base` with the same changes.
pub(super) fn settle(
    fit: &mut Fit,
    base: &GantrySettings,
) -> Result<GantrySettings, ScenarioError> {
    let mut changes = json!({ "battery": { "voltage": quantity(fit.battery, "V") } });
    for (axis, pins) in fit.axes.iter().filter_map(|one| Some((one.axis, one.pins.as_ref()?))) {
        let settings = base.axis(axis);
        let ratio = settings.gear_ratio * pins.counts_per_cell.value / base.counts_per_cell(axis);
        // The model draws widths uniformly, and a small sample falls short of both ends of the
        // range.
        let (widths, count) = (pins.widths.iter().copied(), pins.widths.len() as f64);
        let (least, most) =
            widths.fold((f64::MAX, 0.0_f64), |(least, most), one| (least.min(one), most.max(one)));
        let beyond = (most - least) / (count - 1.0).max(1.0);
        changes[axis.to_string()] = json!({
            "pinion_teeth": settings.pinion_teeth,
            "gear_ratio": rounded(ratio),
            "pin_width": quantity(most + beyond, "mm"),
            "pin_narrowing": quantity((most - least + 2.0 * beyond).min(most), "mm"),
        });
    }
    let geared = changed(base, &changes)?;
    let motors =
        Vec::from_iter(fit.axes.iter().filter_map(|one| Some((one.axis, one.motor.as_ref()?))));
    add_motors(&mut changes, &geared, &motors);
    if let [(_, x), (_, y)] = motors[..] {
        for (name, x, y) in
            [("gain", x.gain, y.gain), ("time constant", x.time_constant, y.time_constant)]
        {
            if (x.value - y.value).abs() > ALIKE * x.value.min(y.value) + x.margin + y.margin {
                fit.warnings.push(format!(
                    "the axes differ in {name}; the model's motors are alike, so it takes the mean"
                ));
            }
        }
    }
    for one in &fit.colours {
        changes["colour"]["levels"][one.colour.to_string()] =
            json!(one.levels.map(|level| level.value.round() as u16));
    }
    let fitted = changed(base, &changes)?;
    overlay(&mut fit.hardware, &changes);
    Ok(fitted)
}

/// The motors share one set of parameters, so any remaining friction is assigned to each axis.
fn add_motors(changes: &mut Value, geared: &GantrySettings, fits: &[(Axis, &MotorFit)]) {
    let whole = |fit: &MotorFit| {
        motor::settings(
            &geared.motor,
            [fit.gain, fit.time_constant, fit.friction].map(|one| one.value),
        )
    };
    let motors = Vec::from_iter(fits.iter().map(|&(axis, fit)| (axis, whole(fit))));
    if motors.is_empty() {
        return;
    }
    let mean = |of: &dyn Fn(Axis, &MotorSettings) -> f64| {
        motors.iter().map(|(axis, motor)| of(*axis, motor)).sum::<f64>() / motors.len() as f64
    };
    let carriage = |axis| as_one_motor(geared, axis).inertia.0 - geared.motor.inertia.0;
    let friction =
        motors.iter().map(|(_, motor)| motor.friction.0).fold(geared.motor.friction.0, f64::min);
    changes["motor"] = json!({
        "speed_constant": rounded(mean(&|_, motor| motor.speed_constant)),
        "inertia": quantity(mean(&|axis, motor| motor.inertia.0 - carriage(axis)), "kg m2"),
        "friction": quantity(100.0 * friction, "Ncm"),
    });
    for (axis, motor) in &motors {
        changes[axis.to_string()]["friction"] =
            quantity((motor.friction.0 - friction) / lever(geared, *axis), "N");
    }
}

/// Merges `over` into `under`. Dotted keys become nested tables.
pub(super) fn overlay(under: &mut Value, over: &Value) {
    let Value::Object(table) = over else { return *under = over.clone() };
    if !under.is_object() {
        *under = json!({});
    }
    for (key, value) in table {
        match key.split_once('.') {
            Some((first, rest)) => overlay(&mut under[first], &json!({ rest: value })),
            None => overlay(&mut under[key], value),
        }
    }
}

fn changed(base: &GantrySettings, changes: &Value) -> Result<GantrySettings, ScenarioError> {
    let mut all = json!(base);
    overlay(&mut all, changes);
    let beyond = |why: &dyn std::fmt::Display| {
        ScenarioError::new(format!("the log's machine is beyond the model: {why}"))
    };
    let settings: GantrySettings = serde_json::from_value(all).map_err(|error| beyond(&error))?;
    settings.check().map_err(|error| beyond(&error))?;
    Ok(settings)
}

/// Rounds to four significant digits.
fn rounded(number: f64) -> f64 {
    format!("{number:.3e}").parse().unwrap_or(number)
}

fn quantity(number: f64, unit: &str) -> Value {
    format!("{} {unit}", rounded(number)).into()
}
