//! Whole runs of both rigs, through the library.

mod console;
mod gantry;
mod recording;

use std::time::Duration;

use boardbench_core::Simulation;
use boardbench_harness::{RunResult, Scenario};

const GOMOKU_C: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/gantry/robotc/gomoku.c");

fn run_keeping_events(scenario: &Scenario, seed: u64) -> RunResult {
    Simulation::new(scenario.as_ref(), seed).keeping_events().finish()
}

fn run_in_steps(scenario: &Scenario, seed: u64, step: Duration) -> RunResult {
    let mut simulation = Simulation::new(scenario.as_ref(), seed);
    while !simulation.is_over() {
        simulation.advance_to(simulation.now() + step, |_| {});
    }
    simulation.finish()
}

#[track_caller]
fn metric(run: &RunResult, name: &str) -> f64 {
    run.metrics.get(name).unwrap_or_else(|| panic!("no {name}"))
}

/// What failed, as `key: message`.
fn failures(run: &RunResult) -> Vec<String> {
    let failed = run.expectations.iter().filter(|check| !check.passed);
    failed.map(|check| format!("{}: {}", check.key, check.message)).collect()
}

/// A path in the folder of outside data, which `.ci/run` names.
fn shared(path: &str) -> String {
    std::env::var("BOARDBENCH_SHARED").expect("BOARDBENCH_SHARED names the folder") + "/" + path
}
