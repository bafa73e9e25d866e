//! Recordings, through the harness's public interface.

mod by_hand;
mod files;
mod frames;

use boardbench_hal::Instant;
use boardbench_harness::{
    RunResult, Scenario, Simulation,
    recording::{Recorder, Recording},
};

const ROBOTC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenarios/gantry/robotc/gomoku.c");

fn scenario(text: &str) -> Scenario {
    Scenario::parse(&text.replace("ROBOTC", ROBOTC)).unwrap_or_else(|error| panic!("{error}"))
}

/// The recording has been through its file's bytes.
fn record(text: &str) -> (RunResult, Recording) {
    let (result, recording) =
        Recorder::new(Simulation::new(&scenario(text), 1).keeping_events()).finish();
    (result, Recording::from_bytes(&recording.to_bytes()).unwrap())
}

fn at(seconds: f64) -> Instant {
    Instant::from_nanos((seconds * 1e9).round() as u64)
}

fn when(recording: &Recording, name: &str) -> Vec<Instant> {
    recording
        .events()
        .iter()
        .filter(|event| event.kind.name() == name)
        .map(|event| event.time)
        .collect()
}
