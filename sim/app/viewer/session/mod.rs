//! The run that is being watched, with its scenario, its changes and the previous run.

#[cfg(test)]
mod tests;

use std::{
    collections::BTreeSet,
    fs, mem,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use boardbench_config::ScenarioError;
use boardbench_core::{EventKind, Input, Recorder, Recording, Scenario, Seeds};
use boardbench_hal::Instant;
use boardbench_report as report;

use super::player_inputs::PlayerInputs;
use crate::{
    built_in,
    error::ViewerError,
    viewing::{self, BrickFeed, ViewSource},
};

/// How much is simulated between two checks of the wall clock.
const SLICE: Duration = Duration::from_millis(500);

enum RunSource {
    Live(Box<Recorder>),
    Recorded(Box<Recording>),
    Following(Box<BrickFeed>),
}

pub(super) struct Session {
    pub path: PathBuf,
    /// The `--set` changes.
    pub changes: Vec<String>,
    pub seed: u64,
    pub is_interactive: bool,
    /// The scenario as it was last read. A recording has none.
    pub scenario: Option<Scenario>,
    source: RunSource,
    pub ghost: Option<Recording>,
    pub ghost_is_last_run: bool,
    /// Why the files and the changes cannot be used as they are now.
    pub error: Option<String>,
    player_inputs: PlayerInputs,
    watched: Vec<(PathBuf, Option<SystemTime>)>,
    /// Counts the runs, so that a panel can tell when its cached state is out of date.
    pub generation: u64,
}

impl Session {
    pub(super) fn new(
        path: &Path,
        changes: &[String],
        opened: ViewSource,
        mut is_interactive: bool,
    ) -> Result<Self, ViewerError> {
        let (scenario, source) = match opened {
            ViewSource::Brick(feed) => {
                is_interactive = feed.inputs.is_some();
                (None, RunSource::Following(feed))
            }
            ViewSource::Recording(_) if is_interactive => {
                return Err(ViewerError::RecordingNotPlayable);
            }
            ViewSource::Recording(recording) => (None, RunSource::Recorded(recording)),
            ViewSource::Scenario(scenario) => {
                (Some(scenario.clone()), RunSource::Live(start(&scenario, is_interactive)?))
            }
        };
        Ok(Self {
            path: path.to_owned(),
            changes: changes.to_vec(),
            seed: source.recording().summary().seed,
            is_interactive,
            watched: modification_times(scenario.iter().flat_map(Scenario::files)),
            scenario,
            source,
            ghost: None,
            error: None,
            player_inputs: PlayerInputs::default(),
            ghost_is_last_run: false,
            generation: 0,
        })
    }

    pub(super) fn recording(&self) -> &Recording {
        self.source.recording()
    }

    pub(super) fn recorder(&self) -> Option<&Recorder> {
        match &self.source {
            RunSource::Live(recorder) => Some(recorder),
            _ => None,
        }
    }

    /// Returns the ghost and the time to show it at. That is `time`, or with a `turn`, the same
    /// time since the start of that turn.
    pub(super) fn ghost_at(
        &self,
        time: Instant,
        turn: Option<u32>,
    ) -> Option<(&Recording, Instant)> {
        let ghost = self.ghost.as_ref()?;
        let began = |recording: &Recording| {
            let kind = EventKind::TurnBegan { turn: turn? };
            Some(recording.events().iter().find(|event| event.kind == kind)?.time)
        };
        let starts = began(ghost).zip(began(self.recording()));
        let aligned = starts.map_or(time, |(ghosts, own)| ghosts + (time - own));
        Some((ghost, aligned.min(ghost.summary().end)))
    }

    /// Whether it shows a virtual brick, which keeps its own time.
    pub(super) fn is_following(&self) -> bool {
        matches!(self.source, RunSource::Following(_))
    }

    /// Whether the recording will get no longer.
    pub(super) fn is_complete(&self) -> bool {
        self.recording().summary().is_over || matches!(self.source, RunSource::Recorded(_))
    }

    /// Whether the simulation has reached its end or, if the user is playing, the cursor.
    pub(super) fn has_caught_up(&self, cursor: Instant) -> bool {
        let summary = self.recording().summary();
        self.recorder().is_none() || summary.is_over || self.is_interactive && summary.end >= cursor
    }

    /// Simulates one more slice. It fails if the machine refuses one of the player's inputs.
    pub(super) fn simulate(&mut self, cursor: Instant) -> Result<(), ViewerError> {
        if let RunSource::Following(feed) = &mut self.source {
            feed.follower.follow(feed.ticks.try_iter());
        }
        let RunSource::Live(recorder) = &mut self.source else { return Ok(()) };
        let mut until = recorder.recording().summary().end + SLICE;
        if self.is_interactive {
            until = until.min(cursor);
        }
        Ok(self.player_inputs.run(recorder, until)?)
    }

    /// Adds an input from the player. One in the past discards their later inputs, unless the
    /// machine refuses it.
    pub(super) fn add_input(&mut self, cursor: Instant, input: Input) -> Result<(), ViewerError> {
        if let RunSource::Following(feed) = &self.source {
            let sent = feed.inputs.as_ref().and_then(|inputs| inputs.send(input).ok());
            return sent.ok_or(ViewerError::BrickStopped);
        }
        let (summary, mut player_inputs) = (self.recording().summary(), self.player_inputs.clone());
        let time = Instant::from_nanos(cursor.nanos().next_multiple_of(1_000_000));
        if summary.is_over && time >= summary.end {
            return Err(ViewerError::RunEnded);
        }
        player_inputs.add(self.recording(), time.min(summary.end), input);
        if let Some(scenario) = self.scenario.as_ref().filter(|_| time < summary.end) {
            let mut recorder = start(scenario, true)?;
            player_inputs.rewind();
            player_inputs.run(&mut recorder, time)?;
            self.source = RunSource::Live(recorder);
            self.generation += 1;
        }
        self.player_inputs = player_inputs;
        Ok(())
    }

    /// Runs again with a change that adds a fault. An invalid change is not kept.
    pub(super) fn inject(&mut self, change: String) -> Result<(), ViewerError> {
        if self.error.is_some() {
            return Err(ViewerError::UnresolvedError);
        }
        // The user typed no `--set`, so an error in the fault must not name that flag.
        let loader = built_in::loader(&self.changes)?.set_by("Not injected:", &change)?;
        let scenario = loader.load(&self.path)?.with_seeds(Seeds::one(self.seed));
        self.changes.push(change);
        // A ghost that the user chose is kept, and an interactive game needs no new one.
        let kept = (self.is_interactive || self.ghost.is_some() && !self.ghost_is_last_run)
            .then(|| (self.ghost.take(), self.ghost_is_last_run));
        self.run(scenario);
        if let Some(kept) = kept {
            (self.ghost, self.ghost_is_last_run) = kept;
        }
        Ok(())
    }

    /// Starts again from power-up, with the user or the simulated human playing. Returns whether it
    /// did.
    pub(super) fn restart(&mut self, is_interactive: bool) -> bool {
        let (was_interactive, player_inputs) = (
            mem::replace(&mut self.is_interactive, is_interactive),
            mem::take(&mut self.player_inputs),
        );
        let has_started = self.rerun();
        if has_started {
            self.ghost = None;
        } else {
            (self.is_interactive, self.player_inputs) = (was_interactive, player_inputs);
        }
        has_started
    }

    /// Reloads the files and starts again, with the player's inputs. If the files cannot be used,
    /// it keeps the old run and returns false.
    pub(super) fn rerun(&mut self) -> bool {
        match self.load(None) {
            Ok(scenario) => self.run(scenario),
            Err(error) => {
                // The mistake may be in a file that the last good run did not have.
                self.fail(plain_text(&error), error.file());
                false
            }
        }
    }

    /// Loads the files as they are now, with the session's changes and an optional extra one.
    pub(super) fn load(&self, extra: Option<&String>) -> Result<Scenario, ScenarioError> {
        let scenario = built_in::load(&self.path, self.changes.iter().chain(extra))?;
        Ok(scenario.with_seeds(Seeds::one(self.seed)))
    }

    /// Shows an error, which stays until one of the files is saved again.
    fn fail(&mut self, error: String, blamed: Option<&str>) {
        let known = mem::take(&mut self.watched).into_iter().map(|(path, _)| path);
        (self.error, self.watched) =
            (Some(error), modification_times(known.chain(blamed.map(PathBuf::from))));
    }

    fn run(&mut self, scenario: Scenario) -> bool {
        let source = match start(&scenario, self.is_interactive) {
            Ok(source) => source,
            Err(error) => {
                self.fail(error.to_string(), None);
                return false;
            }
        };
        let last = match mem::replace(&mut self.source, RunSource::Live(source)) {
            RunSource::Live(recorder) => recorder.into_recording(),
            RunSource::Recorded(recording) => *recording,
            RunSource::Following(feed) => feed.follower.finish(),
        };
        let is_same_rig = last.rig() == self.recording().rig();
        (self.ghost, self.ghost_is_last_run) = (is_same_rig.then_some(last), true);
        self.player_inputs.rewind();
        (self.error, self.watched) = (None, modification_times(scenario.files()));
        self.scenario = Some(scenario);
        self.generation += 1;
        true
    }

    pub(super) fn files_have_changed(&self) -> bool {
        self.watched.iter().any(|(path, stamp)| modified(path) != *stamp)
    }

    /// Adds a change, which replaces any earlier change of the same key.
    pub(super) fn change(&mut self, change: String) {
        let key = |change: &str| change.split('=').next().map(|key| key.trim().to_owned());
        self.changes.retain(|other| key(other) != key(&change));
        self.changes.push(change);
    }
}

impl RunSource {
    fn recording(&self) -> &Recording {
        match self {
            Self::Live(recorder) => recorder.recording(),
            Self::Recorded(recording) => recording,
            Self::Following(feed) => feed.follower.recording(),
        }
    }
}

fn start(scenario: &Scenario, is_interactive: bool) -> Result<Box<Recorder>, ViewerError> {
    let scenario = if is_interactive { scenario.by_hand() } else { Some(scenario.clone()) };
    Ok(viewing::record(&scenario.ok_or(ViewerError::TraceNotPlayable)?).into())
}

/// Renders an error as a terminal would show it, but without colour.
fn plain_text(error: &ScenarioError) -> String {
    anstream::adapter::strip_str(&report::error(error)).to_string().trim_end().to_owned()
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

fn modification_times(
    paths: impl IntoIterator<Item = PathBuf>,
) -> Vec<(PathBuf, Option<SystemTime>)> {
    let paths: BTreeSet<_> = paths.into_iter().collect();
    paths.into_iter().map(|path| (path.clone(), modified(&path))).collect()
}
