//! Recordings, through the harness's public interface.

mod by_hand;

mod frames;

use boardbench_core::{Recorder, Recording, RunResult, Scenario, Simulation};
use boardbench_hal::Instant;
use boardbench_harness::Loader;

use crate::GOMOKU_C;

fn scenario(text: &str) -> Scenario {
    Loader::new()
        .as_ref()
        .parse("scenario", &text.replace("ROBOTC", GOMOKU_C))
        .unwrap_or_else(|error| panic!("{error}"))
}

/// The recording has been through its file's bytes.
fn record(text: &str) -> (RunResult, Recording) {
    let (result, recording) =
        Recorder::new(Simulation::new(&scenario(text), 1).keeping_events()).finish();
    (result, Recording::from_bytes(&recording.to_bytes(), Loader::new().as_ref().rigs()).unwrap())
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
