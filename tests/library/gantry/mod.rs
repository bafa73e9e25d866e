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

#[track_caller]
fn metric(run: &RunResult, name: &str) -> f64 {
    run.metrics.get(name).unwrap_or_else(|| panic!("no {name}"))
}

/// What failed, as `key: message`.
fn failures(run: &RunResult) -> Vec<String> {
    let failed = run.expectations.iter().filter(|check| !check.passed);
    failed.map(|check| format!("{}: {}", check.key, check.message)).collect()
}
