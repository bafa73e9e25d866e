//! The variables and the metric that a tuning uses by default.

use boardbench_config::ScenarioError;
use boardbench_core::{Better, MetricQuery, Scenario};

use super::Direction;
use crate::program_text::ProgramText;

pub(super) fn space(scenario: &Scenario) -> Result<Vec<String>, ScenarioError> {
    match scenario.rig().tuning().variables {
        [] if scenario.rig().used_files().sources.is_empty() => Err(ScenarioError::new(
            "this program has no default settings to search; give each as --vary KEY=VALUES",
        )),
        [] if ProgramText::read(scenario).has_ending(".py") => Err(ScenarioError::new(
            "say which of the script's top-level names to vary, as in \
             --vary firmware.define.POWER=50..100",
        )),
        [] if ProgramText::read(scenario).has_ending(".nxc") => Err(ScenarioError::new(
            "say what to vary in an NXC program: a #define, as in --vary firmware.define.POWER=50..100; \
             or a number in its text, in braces, as in --vary 'Wait({600})=10..600'",
        )),
        [] => Err(ScenarioError::new(
            "say what to vary in a ROBOTC program: a global, a constant or a #define, as in \
             --vary firmware.set.xPower=50..100; or a number in its text, in braces, as in \
             --vary 'wait1Msec({600})=10..600'",
        )),
        keys => Ok(keys.iter().map(|key| format!("firmware.set.{key}")).collect()),
    }
}

pub(super) fn metric(scenario: &Scenario) -> (Direction, &'static str) {
    let goal = scenario.rig().tuning().goal;
    match MetricQuery::find(scenario.vocabulary(), goal).map(|query| query.better) {
        Ok(Better::Higher) => (Direction::Maximise, goal),
        _ => (Direction::Minimise, goal),
    }
}
