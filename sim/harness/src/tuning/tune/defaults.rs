//! What is tuned, for what and for how long, where the user does not say.

use super::Direction;
use crate::{Scenario, ScenarioError, rig::Output};

/// The settings worth searching, for each rig's built-in programs. Those that only describe the
/// machine, or that trade strength of play for time, are left out.
const SPACES: &[(Output, &str, &[&str])] = &[
    (
        Output::Brick,
        "classic",
        &[
            "x_power=50..100:5",
            "y_power=50..100:5",
            "calibration_power=20..60:5",
            "move_poll=0ms..600ms:20ms",
            "pin_poll=1ms..15ms:2ms",
            "reverse_pause=0ms..300ms:25ms",
            "positioning=pins,encoder",
            "scan=lines,box",
            "scan_reach=1..3",
        ],
    ),
    (
        Output::Brick,
        "fast",
        &[
            "x_power=60..100:5",
            "y_power=60..100:5",
            "start_power=25..100:5",
            "poll=1ms..9ms:1ms",
            "scan=likely,nearest",
            "parking_rows=1..4",
        ],
    ),
    (
        Output::Matrix,
        "classic",
        &["step=0.2ms..2ms:0.1ms", "debounce=0ms..30ms:1ms", "scan=row,dot"],
    ),
];

pub(super) fn space(scenario: &Scenario) -> Result<Vec<String>, ScenarioError> {
    let (settings, output) = (scenario.settings(), scenario.rig().vocabulary().output);
    let program = &settings["firmware"]["program"];
    match SPACES.iter().find(|(rig, name, _)| *rig == output && program == name) {
        Some((.., keys)) => Ok(keys.iter().map(|key| format!("firmware.set.{key}")).collect()),
        None if scenario.rig().robotc().is_some() => Err(ScenarioError::new(
            "say what to vary in a ROBOTC program: a global, a constant or a #define, as in \
             --vary firmware.set.xPower=50..100; or a number in its text, in braces, as in \
             --vary 'wait1Msec({600})=10..600'",
        )),
        None => Err(ScenarioError::new(
            "this program has no usual settings to search; give each as --vary KEY=VALUES",
        )),
    }
}

pub(super) fn metric(scenario: &Scenario) -> (Direction, &'static str) {
    match scenario.rig().vocabulary().output {
        Output::Brick => (Direction::Minimise, "scan.time.mean"),
        Output::Matrix => (Direction::Minimise, "display.latency.mean"),
    }
}

/// A count of runs, not a time, so that the result is the same on any machine.
pub(super) fn runs(scenario: &Scenario) -> u64 {
    let settings = scenario.settings();
    let is_quick = settings["hardware"]["hopper"]["model"] == "statistical"
        && settings["firmware"]["program"] == "classic";
    match scenario.rig().vocabulary().output {
        Output::Matrix => 300,
        Output::Brick if is_quick => 2_000,
        Output::Brick => 600,
    }
}
