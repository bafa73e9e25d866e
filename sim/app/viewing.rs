//! What a command hands to the viewer. It is compiled without the feature `viewer` too.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, Sender},
};

use boardbench_core::{Input, Recording, RecordingError, Scenario, Seeds};
use boardbench_hal::Instant;
use boardbench_nxt::{Follower, TickInput};

use crate::{
    built_in,
    error::{Error, Result},
    output::Destination,
    print,
};

/// The playback speeds, as multiples of real time.
pub(crate) const SPEEDS: RangeInclusive<f64> = 0.001..=1000.0;
/// The smallest window, in pixels.
pub(crate) const SIZE_MIN: [u32; 2] = [1000, 600];

/// How the window starts.
#[derive(Default)]
pub(crate) struct Options {
    /// The file to show. With none, the window offers the built-in scenarios.
    pub path: Option<PathBuf>,
    /// The scenario's `--set` changes.
    pub changes: Vec<String>,
    /// Whether the user plays, in place of the simulated human.
    pub is_interactive: bool,
    /// The time at which to start, paused.
    pub start: Option<Instant>,
    pub speed: Option<f64>,
    pub size: Option<[u32; 2]>,
    pub prints_events: bool,
    /// Where to save one frame, after which the window closes.
    pub screenshot: Option<Destination>,
}

/// Something that the viewer can show.
pub(crate) enum ViewSource {
    /// A scenario with exactly one seed.
    Scenario(Scenario),
    Recording(Box<Recording>),
    Brick(Box<BrickFeed>),
}

/// A virtual brick that another thread is serving.
pub(crate) struct BrickFeed {
    pub follower: Follower,
    pub ticks: Receiver<TickInput>,
    /// Sends the user's inputs to the brick. It is absent if a simulated human is playing.
    pub inputs: Option<Sender<Input>>,
}

impl ViewSource {
    pub(crate) fn read(path: &Path, changes: &[String], seed: Option<u64>) -> Result<Self> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            let scenario = built_in::load(path, changes)?;
            print::name_outside_programs(&scenario);
            let seed = seed.unwrap_or(*scenario.seeds().range().start());
            return Ok(Self::Scenario(scenario.with_seeds(Seeds::one(seed))));
        }
        let path = path.to_owned();
        match Recording::open(&path, built_in::rigs()) {
            Ok(recording) if seed.is_none() && changes.is_empty() => {
                Ok(Self::Recording(recording.into()))
            }
            Ok(_) => Err(Error::RecordingOverridden(path)),
            Err(source @ RecordingError::Foreign) => Err(Error::NotARecording { path, source }),
            Err(source) => Err(Error::RecordingFile { path, source }),
        }
    }

    /// Returns the recording. A scenario is first run to its end.
    pub(crate) fn into_recording(self) -> Recording {
        match self {
            Self::Scenario(scenario) => scenario.record(*scenario.seeds().range().start()),
            Self::Recording(recording) => *recording,
            Self::Brick(feed) => feed.follower.finish(),
        }
    }
}
