//! What there is to watch.

use std::{
    io,
    path::Path,
    sync::mpsc::{Receiver, Sender},
};

use boardbench_core::{Input, Recorder, Recording, RecordingError, Scenario, Seeds, Simulation};
use boardbench_gantry::{Follower, TickInput};

use crate::{built_in, report};

pub(crate) enum Opened {
    /// It has one seed.
    Scenario(Scenario),
    Recording(Box<Recording>),
    Brick(Box<Feed>),
}

/// A virtual brick that another thread is serving.
pub(crate) struct Feed {
    pub follower: Follower,
    pub ticks: Receiver<TickInput>,
    /// If it has no simulated human.
    pub hands: Option<Sender<Input>>,
}

impl Opened {
    pub(crate) fn read(path: &Path, changes: &[String], seed: Option<u64>) -> io::Result<Self> {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
            let scenario = built_in::load(path, changes).map_err(io::Error::other)?;
            report::name_outside_programs(&scenario);
            let seed = seed.unwrap_or(*scenario.seeds().range().start());
            return Ok(Self::Scenario(scenario.with_seeds(Seeds::one(seed))));
        }
        let name = path.display();
        Err(io::Error::other(match Recording::open(path, built_in::rigs()) {
            Ok(recording) if seed.is_none() && changes.is_empty() => {
                return Ok(Self::Recording(recording.into()));
            }
            Ok(_) => format!("{name} is a recording, so --seed and --set cannot change it"),
            Err(error @ RecordingError::Foreign) => {
                format!("{name}: {error}. A scenario's name ends in .toml")
            }
            Err(error) => format!("{name}: {error}"),
        }))
    }

    /// A scenario is run to its end.
    pub(crate) fn into_recording(self) -> Recording {
        match self {
            Self::Scenario(scenario) => record(&scenario).finish().1,
            Self::Recording(recording) => *recording,
            Self::Brick(feed) => feed.follower.finish(),
        }
    }
}

pub(crate) fn record(scenario: &Scenario) -> Recorder {
    Recorder::new(Simulation::new(scenario, *scenario.seeds().range().start()))
}
