//! A ROBOTC program's `#pragma config` against what is really plugged in.

use boardbench_hal::nxt::SensorKind;
use boardbench_rig::gantry::{Axis, GantrySettings, Marks};
use boardbench_robotc::Program;

use crate::ScenarioError;

/// The pragma does not rewire the rig, so where they differ neither is taken on trust.
pub(super) fn check(program: &Program, hardware: &GantrySettings) -> Result<(), ScenarioError> {
    let ports = &hardware.ports;
    let marks = |axis: Axis, name: &str| match hardware.axis(axis).marks {
        Marks::Lines => {
            let keys = format!("hardware.ports.{axis}_pin, hardware.{axis}.marks");
            (ports.pin(axis), true, format!("the colour sensor for the {name} axis's lines"), keys)
        }
        _ => {
            let keys = format!("hardware.ports.{axis}_pin");
            (ports.pin(axis), false, format!("the {name} axis's touch sensor"), keys)
        }
    };
    let plugged = [
        (
            ports.button,
            false,
            "the human's button, a touch sensor".into(),
            "hardware.ports.button".into(),
        ),
        (ports.colour, true, "the colour sensor".into(), "hardware.ports.colour".into()),
        marks(Axis::X, "X"),
        marks(Axis::Y, "Y"),
    ];
    for sensor in program.sensors() {
        let fits = |sees_colour: bool| match sensor.kind {
            SensorKind::None => true,
            SensorKind::Touch => !sees_colour,
            SensorKind::Colour(_) => sees_colour,
            _ => false,
        };
        if let Some((port, _, device, keys)) = plugged
            .iter()
            .find(|(port, sees_colour, ..)| *port == sensor.port && !fits(*sees_colour))
        {
            let name = if sensor.name.is_empty() {
                String::new()
            } else {
                format!(" named {}", sensor.name)
            };
            let message = format!(
                "`#pragma config` puts a {}{name} on {port}, but the rig has {device} there ({keys}); change the one that is wrong",
                sensor.type_name
            );
            let at = &sensor.location;
            return Err(ScenarioError::new(message).in_source(&at.file, at.line, at.column, ""));
        }
    }
    Ok(())
}
