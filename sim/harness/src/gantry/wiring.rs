//! A ROBOTC program's `#pragma config` against what is really plugged in.

use boardbench_hal::nxt::SensorKind;
use boardbench_rig::gantry::PortSettings;
use boardbench_robotc::Program;

use crate::ScenarioError;

/// The pragma does not rewire the rig, so where they differ neither is taken on trust.
pub(super) fn check(program: &Program, ports: &PortSettings) -> Result<(), ScenarioError> {
    let plugged = [
        (ports.button, "button", "the human's button, a touch sensor"),
        (ports.colour, "colour", "the colour sensor"),
        (ports.x_pin, "x_pin", "the X axis's touch sensor"),
        (ports.y_pin, "y_pin", "the Y axis's touch sensor"),
    ];
    for sensor in program.sensors() {
        let fits = match sensor.kind {
            SensorKind::None => true,
            SensorKind::Touch => sensor.port != ports.colour,
            SensorKind::Colour(_) => sensor.port == ports.colour,
            _ => false,
        };
        if let Some((port, key, device)) =
            plugged.iter().find(|(port, ..)| !fits && *port == sensor.port)
        {
            let name = if sensor.name.is_empty() {
                String::new()
            } else {
                format!(" named {}", sensor.name)
            };
            let message = format!(
                "`#pragma config` puts a {}{name} on {port}, but the rig has {device} there (hardware.ports.{key}); change the one that is wrong",
                sensor.type_name
            );
            let at = &sensor.location;
            return Err(ScenarioError::new(message).in_source(&at.file, at.line, at.column, ""));
        }
    }
    Ok(())
}
