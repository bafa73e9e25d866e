//! The gantry end to end, through the harness's public interface.

mod builds;
mod determinism;
mod expectations;
mod fast;
mod faults;
mod hal;
mod hangs;
mod lines;
mod listing;
mod listing_games;
mod mechanics;
mod outside;
mod random_faults;
mod reading;
mod reloader;
mod replay;
mod robotc;
mod rules;
mod scripts;
mod shards;
mod tasks;
mod violations;

use boardbench_harness::{Report, RunResult, Scenario, Suite, ViolationKind};

use crate::{GOMOKU_C, failures, metric, run_in_steps, run_keeping_events};

const NO_JAMS: &str =
    "hardware.hopper = { model = 'statistical', jam_rate = '0 %', double_rate = '0 %' }";

/// A scenario on the `ideal` preset, unless `text` says otherwise.
fn scenario(text: &str) -> Scenario {
    let preset = if text.contains("preset") { "" } else { "hardware.preset = 'ideal'" };
    Scenario::parse(&format!("rig = 'gantry'\n{preset}\n{text}"))
        .unwrap_or_else(|error| panic!("{error}"))
}

fn run(text: &str) -> RunResult {
    scenario(text).run(1)
}

fn report(text: &str) -> Report {
    Suite::new().add(scenario(text)).run(|_| {})
}

fn violations(run: &RunResult) -> Vec<ViolationKind> {
    run.violations.iter().map(|violation| violation.kind).collect()
}

/// A metric over all the seeds of the report's only scenario.
fn overall(report: &Report, name: &str) -> f64 {
    report.scenarios[0].metrics.get(name).unwrap()
}

/// The error for a scenario that must be refused. `text` begins on line 2.
#[track_caller]
fn error(text: &str) -> String {
    Scenario::parse(&format!("rig = 'gantry'\n{text}")).expect_err(text).to_string()
}

/// The name of each cell of the default board.
fn every_cell() -> impl Iterator<Item = String> {
    ('a'..='j').flat_map(|column| (1..=10).map(move |row| format!("{column}{row}")))
}
