//! Converts fitted values to the keys of `[hardware]`.

use boardbench_config::ScenarioError;
use boardbench_core::Axis;
use boardbench_parts::MotorSettings;
use serde_json::{Value, json};

use super::{Fit, MotorFit, log::Log, motor, moves::Moves};
use crate::machine::GantrySettings;

/// Motors that differ by more than this fraction get a warning.
const MOTOR_DIFFERENCE_MAX: f64 = 0.1;

/// Metres that an axis moves for each radian of its motor.
fn metres_per_radian(hardware: &GantrySettings, axis: Axis) -> f64 {
    (hardware.board.pitch.0 / hardware.counts_per_cell(axis)).to_degrees() / 1000.0
}

/// A motor that behaves as this axis's does with its carriage.
pub(super) fn equivalent_motor(hardware: &GantrySettings, axis: Axis) -> MotorSettings {
    let (mut motor, settings, metres_per_radian) =
        (hardware.motor.clone(), hardware.axis(axis), metres_per_radian(hardware, axis));
    motor.friction.0 += settings.friction.0 * metres_per_radian;
    motor.inertia.0 += settings.mass.0 / 1000.0 * metres_per_radian * metres_per_radian;
    motor
}

/// Merges the fitted values into `fit.hardware`, and returns `base` with the same changes.
pub(super) fn apply_fit(
    fit: &mut Fit,
    log: &Log,
    base: &GantrySettings,
) -> Result<GantrySettings, ScenarioError> {
    let mut changes = json!({ "battery": { "voltage": quantity(fit.battery, "V") } });
    for (axis, pins) in fit.axes.iter().filter_map(|found| Some((found.axis, found.pins.as_ref()?)))
    {
        let settings = base.axis(axis);
        let ratio = settings.gear_ratio * pins.counts_per_cell.value / base.counts_per_cell(axis);
        // The model draws widths uniformly, and a small sample falls short of both ends of the
        // range.
        let (widths, count) = (pins.widths.iter().copied(), pins.widths.len() as f64);
        let (min, max) =
            widths.fold((f64::MAX, 0.0_f64), |(min, max), width| (min.min(width), max.max(width)));
        let beyond = (max - min) / (count - 1.0).max(1.0);
        changes[axis.to_string()] = json!({
            "pinion_teeth": settings.pinion_teeth,
            "gear_ratio": rounded(ratio),
            "pin_width": quantity(max + beyond, "mm"),
            "pin_narrowing": quantity((max - min + 2.0 * beyond).min(max), "mm"),
        });
    }
    let geared = changed(base, &changes)?;
    let motors: Vec<_> =
        fit.axes.iter().filter_map(|found| Some((found.axis, found.motor.as_ref()?))).collect();
    add_motors(&mut changes, &geared, &motors, log);
    if let [(_, x), (_, y)] = motors[..] {
        for (name, x, y) in
            [("gain", x.gain, y.gain), ("time constant", x.time_constant, y.time_constant)]
        {
            if (x.value - y.value).abs()
                > MOTOR_DIFFERENCE_MAX * x.value.min(y.value) + x.margin + y.margin
            {
                fit.warnings.push(format!(
                    "the axes differ in {name}; the model's motors are alike, so it takes the mean"
                ));
            }
        }
    }
    for surface in &fit.colours {
        changes["colour"]["levels"][surface.colour.to_string()] =
            json!(surface.levels.map(|level| level.value.round() as u16));
    }
    let fitted = changed(base, &changes)?;
    overlay(&mut fit.hardware, &changes);
    Ok(fitted)
}

/// The motors share one set of parameters, so any remaining friction is assigned to each axis.
fn add_motors(changes: &mut Value, geared: &GantrySettings, fits: &[(Axis, &MotorFit)], log: &Log) {
    let whole = |fit: &MotorFit| {
        motor::settings(
            &geared.motor,
            [fit.gain, fit.time_constant, fit.friction].map(|estimate| estimate.value),
        )
    };
    let mut motors: Vec<_> = fits.iter().map(|&(axis, fit)| (axis, whole(fit))).collect();
    if motors.is_empty() {
        return;
    }
    let mean = |of: &dyn Fn(Axis, &MotorSettings) -> f64| {
        motors.iter().map(|(axis, motor)| of(*axis, motor)).sum::<f64>() / motors.len() as f64
    };
    let carriage = |axis| equivalent_motor(geared, axis).inertia.0 - geared.motor.inertia.0;
    let speed_constant = mean(&|_, motor| motor.speed_constant);
    let inertia = mean(&|axis, motor| motor.inertia.0 - carriage(axis));
    // An axis's friction was found together with its own gain, and does not suit the mean one.
    for ((axis, motor), (_, fit)) in motors.iter_mut().zip(fits) {
        (motor.speed_constant, motor.inertia.0) = (speed_constant, inertia + carriage(*axis));
        let moves = Moves::of(log, *axis);
        motor.friction.0 = motor::best_friction(&moves, motor, &geared.battery, fit);
    }
    let friction =
        motors.iter().map(|(_, motor)| motor.friction.0).fold(geared.motor.friction.0, f64::min);
    changes["motor"] = json!({
        "speed_constant": rounded(speed_constant),
        "inertia": quantity(inertia, "kg m2"),
        "friction": quantity(100.0 * friction, "Ncm"),
    });
    for (axis, motor) in &motors {
        changes[axis.to_string()]["friction"] =
            quantity((motor.friction.0 - friction) / metres_per_radian(geared, *axis), "N");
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
    let out_of_range = |why: &dyn std::fmt::Display| {
        ScenarioError::new(format!("the log's machine is beyond the model: {why}"))
    };
    let settings: GantrySettings =
        serde_json::from_value(all).map_err(|error| out_of_range(&error))?;
    settings.check().map_err(|error| out_of_range(&error))?;
    Ok(settings)
}

/// Rounds to four significant digits.
fn rounded(number: f64) -> f64 {
    format!("{number:.3e}").parse().unwrap_or(number)
}

fn quantity(number: f64, unit: &str) -> Value {
    format!("{} {unit}", rounded(number)).into()
}
