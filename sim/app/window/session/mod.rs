//! What is being watched: a scenario with its changes, its run, and the run before.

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

use super::acts::Acts;
use crate::{
    built_in, report,
    view::{self, Feed, Opened},
};

/// Simulated between two looks at the wall clock.
const SLICE: Duration = Duration::from_millis(500);

enum Take {
    Live(Box<Recorder>),
    Recorded(Box<Recording>),
    Following(Box<Feed>),
}

pub(super) struct Session {
    pub path: PathBuf,
    /// As for `--set`.
    pub changes: Vec<String>,
    pub seed: u64,
    pub is_by_hand: bool,
    /// As it was last read; none for a recording.
    pub scenario: Option<Scenario>,
    take: Take,
    pub ghost: Option<Recording>,
    pub ghost_is_last_run: bool,
    /// Why the files and the changes cannot be used as they are now.
    pub error: Option<String>,
    acts: Acts,
    watched: Vec<(PathBuf, Option<SystemTime>)>,
    /// Counts the runs, for panels that keep something about one.
    pub generation: u64,
}

impl Session {
    pub(super) fn new(
        path: &Path,
        changes: &[String],
        opened: Opened,
        mut is_by_hand: bool,
    ) -> Result<Self, String> {
        let (scenario, take) = match opened {
            Opened::Brick(feed) => {
                is_by_hand = feed.hands.is_some();
                (None, Take::Following(feed))
            }
            Opened::Recording(_) if is_by_hand => {
                return Err("a recording cannot be played; open its scenario".to_owned());
            }
            Opened::Recording(recording) => (None, Take::Recorded(recording)),
            Opened::Scenario(scenario) => {
                (Some(scenario.clone()), Take::Live(start(&scenario, is_by_hand)?))
            }
        };
        Ok(Self {
            path: path.to_owned(),
            changes: changes.to_vec(),
            seed: take.recording().summary().seed,
            is_by_hand,
            watched: stamps(scenario.iter().flat_map(Scenario::files)),
            scenario,
            take,
            ghost: None,
            error: None,
            acts: Acts::default(),
            ghost_is_last_run: false,
            generation: 0,
        })
    }

    pub(super) fn recording(&self) -> &Recording {
        self.take.recording()
    }

    pub(super) fn recorder(&self) -> Option<&Recorder> {
        match &self.take {
            Take::Live(recorder) => Some(recorder),
            _ => None,
        }
    }

    /// The ghost and its moment: the same `time`, or as long after it began the same `turn`.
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
        matches!(self.take, Take::Following(_))
    }

    /// Whether no more of the run will come.
    pub(super) fn is_whole(&self) -> bool {
        self.recording().summary().is_over || matches!(self.take, Take::Recorded(_))
    }

    /// Whether the run has got as far as it should: to its end, or by hand to the cursor.
    pub(super) fn has_caught_up(&self, cursor: Instant) -> bool {
        let summary = self.recording().summary();
        self.recorder().is_none() || summary.is_over || self.is_by_hand && summary.end >= cursor
    }

    /// Simulates a slice more. An error is an input that the machine refused.
    pub(super) fn simulate(&mut self, cursor: Instant) -> Result<(), String> {
        if let Take::Following(feed) = &mut self.take {
            feed.follower.follow(feed.ticks.try_iter());
        }
        let Take::Live(recorder) = &mut self.take else { return Ok(()) };
        let mut until = recorder.recording().summary().end + SLICE;
        if self.is_by_hand {
            until = until.min(cursor);
        }
        self.acts.run(recorder, until)
    }

    /// The player does something. In the past, that takes back whatever they did later, unless the
    /// machine refuses it.
    pub(super) fn act(&mut self, cursor: Instant, input: Input) -> Result<(), String> {
        if let Take::Following(feed) = &self.take {
            let sent = feed.hands.as_ref().and_then(|hands| hands.send(input).ok());
            return sent.ok_or("the brick has stopped".to_owned());
        }
        let (summary, mut acts) = (self.recording().summary(), self.acts.clone());
        let time = Instant::from_nanos(cursor.nanos().next_multiple_of(1_000_000));
        if summary.is_over && time >= summary.end {
            return Err("the run has ended; go back in time to play on from there".to_owned());
        }
        acts.add(self.recording(), time.min(summary.end), input);
        if let Some(scenario) = self.scenario.as_ref().filter(|_| time < summary.end) {
            let mut recorder = start(scenario, true)?;
            acts.rewind();
            acts.run(&mut recorder, time)?;
            self.take = Take::Live(recorder);
            self.generation += 1;
        }
        self.acts = acts;
        Ok(())
    }

    /// Runs again with a change that adds a fault. One that is refused is forgotten.
    pub(super) fn inject(&mut self, change: String) -> Result<(), String> {
        if self.error.is_some() {
            return Err("Correct the error at the top first.".to_owned());
        }
        let scenario = self.load(Some(&change));
        let scenario =
            scenario.map_err(|error| error.to_string().trim_start_matches("--set ").to_owned())?;
        self.changes.push(change);
        // A ghost that was asked for stays, and a game by hand is no better for having one.
        let kept = (self.is_by_hand || self.ghost.is_some() && !self.ghost_is_last_run)
            .then(|| (self.ghost.take(), self.ghost_is_last_run));
        self.run(scenario);
        if let Some(kept) = kept {
            (self.ghost, self.ghost_is_last_run) = kept;
        }
        Ok(())
    }

    /// From power-up, with the player or the simulated human.
    pub(super) fn restart(&mut self, is_by_hand: bool) -> bool {
        let (was_by_hand, acts) =
            (mem::replace(&mut self.is_by_hand, is_by_hand), mem::take(&mut self.acts));
        let has_started = self.rerun();
        if has_started {
            self.ghost = None;
        } else {
            (self.is_by_hand, self.acts) = (was_by_hand, acts);
        }
        has_started
    }

    /// Reads the files again and starts anew, with the player's acts. If the files cannot be used,
    /// the old run stays.
    pub(super) fn rerun(&mut self) -> bool {
        match self.load(None) {
            Ok(scenario) => self.run(scenario),
            Err(error) => {
                // The mistake may be in a file that the last good run did not have.
                self.fail(plain(&error), error.file());
                false
            }
        }
    }

    /// The files as they are now, with the changes and perhaps one more.
    pub(super) fn load(&self, extra: Option<&String>) -> Result<Scenario, ScenarioError> {
        let scenario = built_in::load(&self.path, self.changes.iter().chain(extra))?;
        Ok(scenario.with_seeds(Seeds::one(self.seed)))
    }

    /// The error stays until one of the files is saved again.
    fn fail(&mut self, error: String, blamed: Option<&str>) {
        let known = mem::take(&mut self.watched).into_iter().map(|(path, _)| path);
        (self.error, self.watched) = (Some(error), stamps(known.chain(blamed.map(PathBuf::from))));
    }

    fn run(&mut self, scenario: Scenario) -> bool {
        let take = match start(&scenario, self.is_by_hand) {
            Ok(take) => take,
            Err(error) => {
                self.fail(error, None);
                return false;
            }
        };
        let last = match mem::replace(&mut self.take, Take::Live(take)) {
            Take::Live(recorder) => recorder.into_recording(),
            Take::Recorded(recording) => *recording,
            Take::Following(feed) => feed.follower.finish(),
        };
        let is_same_rig = last.rig() == self.recording().rig();
        (self.ghost, self.ghost_is_last_run) = (is_same_rig.then_some(last), true);
        self.acts.rewind();
        (self.error, self.watched) = (None, stamps(scenario.files()));
        self.scenario = Some(scenario);
        self.generation += 1;
        true
    }

    pub(super) fn files_have_changed(&self) -> bool {
        self.watched.iter().any(|(path, stamp)| modified(path) != *stamp)
    }

    /// Replaces an earlier change of the same key.
    pub(super) fn change(&mut self, change: String) {
        let key = |change: &str| change.split('=').next().map(|key| key.trim().to_owned());
        self.changes.retain(|other| key(other) != key(&change));
        self.changes.push(change);
    }
}

impl Take {
    fn recording(&self) -> &Recording {
        match self {
            Self::Live(recorder) => recorder.recording(),
            Self::Recorded(recording) => recording,
            Self::Following(feed) => feed.follower.recording(),
        }
    }
}

fn start(scenario: &Scenario, is_by_hand: bool) -> Result<Box<Recorder>, String> {
    let scenario = if is_by_hand { scenario.by_hand() } else { Some(scenario.clone()) };
    Ok(view::record(&scenario.ok_or("the program is a trace, which nobody can play")?).into())
}

/// As a terminal would show it, without the colour.
fn plain(error: &ScenarioError) -> String {
    anstream::adapter::strip_str(&report::error(error)).to_string().trim_end().to_owned()
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

fn stamps(paths: impl IntoIterator<Item = PathBuf>) -> Vec<(PathBuf, Option<SystemTime>)> {
    let paths = BTreeSet::from_iter(paths);
    paths.into_iter().map(|path| (path.clone(), modified(&path))).collect()
}
