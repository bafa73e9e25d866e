//! The run that is being watched, with its scenario, its changes and the previous run.

mod player_inputs;
mod simulator;
#[cfg(test)]
pub(super) mod tests;
mod watched;

use std::{
    mem,
    path::{Path, PathBuf},
    sync::mpsc::Receiver,
    time::Duration,
};

use boardbench_config::ScenarioError;
use boardbench_core::{EventKind, Input, Recording, Scenario, Seeds};
use boardbench_draw::cause::{Cause, causes};
use boardbench_hal::Instant;
use boardbench_report as report;
use boardbench_robotc::debug::History;

pub(super) use self::watched::Watched;
use self::{player_inputs::PlayerInputs, simulator::Simulator};
use crate::{
    built_in,
    error::ViewerError,
    viewing::{BrickFeed, ViewSource},
};

enum RunSource {
    /// A run, and its recording so far.
    Live(Simulator, Box<Recording>),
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
    /// What a ROBOTC program has done. A recording has none.
    pub history: Option<History>,
    pub causes: Vec<Cause>,
    pub ghost: Option<Recording>,
    pub ghost_is_last_run: bool,
    /// Why the files and the changes cannot be used as they are now.
    pub error: Option<String>,
    player_inputs: PlayerInputs,
    watched: Watched,
    /// Counts the runs, so that a panel can tell when its cached state is out of date.
    pub generation: u64,
}

impl Session {
    pub(super) fn new(
        path: &Path,
        changes: &[String],
        opened: ViewSource,
        mut is_interactive: bool,
        watched: Watched,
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
                let source = start(&scenario, is_interactive, PlayerInputs::default())?;
                (Some(scenario), source)
            }
        };
        watched.set(scenario.iter().flat_map(Scenario::files));
        Ok(Self {
            path: path.to_owned(),
            changes: changes.to_vec(),
            seed: source.recording().summary().seed,
            is_interactive,
            watched,
            history: None,
            causes: causes(source.recording()),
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

    /// The last time that the cursor can have. A program runs on into the millisecond in which its
    /// run ends.
    pub(super) fn end(&self) -> Instant {
        let summary = self.recording().summary();
        let history = self.history.as_ref().filter(|_| summary.is_over);
        history.map_or(summary.end, |history| history.end().max(summary.end))
    }

    /// Asks for the text of a scenario that repeats the run, if it is a scenario's.
    pub(super) fn describe(&self) -> Option<Receiver<String>> {
        let RunSource::Live(simulator, _) = &self.source else { return None };
        Some(simulator.describe())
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
        let RunSource::Live(simulator, recording) = &self.source else { return true };
        let summary = recording.summary();
        !simulator.is_busy() && (summary.is_over || self.is_interactive && summary.end >= cursor)
    }

    /// Keeps the simulation going, and takes what it has done within `timeout`. It fails if the
    /// machine has refused one of the player's inputs.
    pub(super) fn simulate(
        &mut self,
        cursor: Instant,
        timeout: Duration,
    ) -> Result<(), ViewerError> {
        let has_caught_up = self.has_caught_up(cursor);
        match &mut self.source {
            RunSource::Recorded(_) => {}
            RunSource::Following(feed) => {
                feed.follower.follow(feed.ticks.try_iter());
                self.causes = causes(feed.follower.recording());
            }
            RunSource::Live(simulator, recording) => {
                if !has_caught_up && !simulator.is_busy() {
                    simulator.run_to(if self.is_interactive { cursor } else { Instant::NEVER });
                }
                let Some(progress) = simulator.poll(timeout) else { return Ok(()) };
                (**recording, self.history) = (progress.recording, progress.history);
                (self.player_inputs, self.causes) = (progress.inputs, causes(recording));
                self.generation += u64::from(progress.is_rewritten);
                return progress.refusal.map_or(Ok(()), |refusal| Err(refusal.into()));
            }
        }
        Ok(())
    }

    /// Simulates to the end or, if the user is playing, to the cursor.
    pub(super) fn catch_up(&mut self, cursor: Instant) -> Result<(), ViewerError> {
        while !self.has_caught_up(cursor) {
            self.simulate(cursor, Duration::from_secs(1))?;
        }
        Ok(())
    }

    /// Adds an input from the player. One in the past discards their later inputs, unless the
    /// machine refuses it.
    pub(super) fn add_input(&mut self, cursor: Instant, input: Input) -> Result<(), ViewerError> {
        let time = Instant::from_nanos(cursor.nanos().next_multiple_of(1_000_000));
        match &mut self.source {
            RunSource::Following(feed) => {
                let sent = feed.inputs.as_ref().and_then(|inputs| inputs.send(input).ok());
                sent.ok_or(ViewerError::BrickStopped)
            }
            RunSource::Live(simulator, run)
                if !run.summary().is_over || time < run.summary().end =>
            {
                simulator.add_input(time, input);
                Ok(())
            }
            _ => Err(ViewerError::RunEnded),
        }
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
        let has_started = self.change_player(is_interactive, PlayerInputs::default());
        self.ghost.take_if(|_| has_started);
        has_started
    }

    /// Lets the user play on from `cursor`. The simulated human's game becomes the ghost.
    pub(super) fn take_over(&mut self, cursor: Instant) -> bool {
        self.change_player(true, PlayerInputs::of_human(self.recording(), cursor))
    }

    fn change_player(&mut self, is_interactive: bool, inputs: PlayerInputs) -> bool {
        let before = (
            mem::replace(&mut self.is_interactive, is_interactive),
            mem::replace(&mut self.player_inputs, inputs),
        );
        let has_started = self.rerun();
        if !has_started {
            (self.is_interactive, self.player_inputs) = before;
        }
        has_started
    }

    /// Runs the scenario that a recording was made from, with the recording as its ghost.
    pub(super) fn run_recorded_scenario(&mut self) -> Result<(), ViewerError> {
        let path = PathBuf::from(&self.recording().summary().scenario);
        let scenario = built_in::load(&path, [])?.with_seeds(Seeds::one(self.seed));
        self.path = path;
        self.run(scenario);
        Ok(())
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
        self.watched.set(self.watched.paths().into_iter().chain(blamed.map(PathBuf::from)));
        self.error = Some(error);
    }

    fn run(&mut self, scenario: Scenario) -> bool {
        let source = match start(&scenario, self.is_interactive, self.player_inputs.clone()) {
            Ok(source) => source,
            Err(error) => {
                self.fail(error.to_string(), None);
                return false;
            }
        };
        let last = match mem::replace(&mut self.source, source) {
            RunSource::Live(_, recording) | RunSource::Recorded(recording) => *recording,
            RunSource::Following(feed) => feed.follower.finish(),
        };
        let is_same_rig = last.rig() == self.recording().rig();
        (self.ghost, self.ghost_is_last_run) = (is_same_rig.then_some(last), true);
        self.watched.set(scenario.files());
        (self.error, self.history, self.causes) = (None, None, Vec::new());
        self.scenario = Some(scenario);
        self.generation += 1;
        true
    }

    pub(super) fn files_have_changed(&self) -> bool {
        self.watched.has_changed()
    }

    /// Ends the run, and waits until the programs that it started have been stopped.
    pub(super) fn close(self) {
        if let RunSource::Live(simulator, _) = self.source {
            simulator.join();
        }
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
            Self::Live(_, recording) | Self::Recorded(recording) => recording,
            Self::Following(feed) => feed.follower.recording(),
        }
    }
}

fn start(
    scenario: &Scenario,
    is_interactive: bool,
    inputs: PlayerInputs,
) -> Result<RunSource, ViewerError> {
    let scenario = if is_interactive { scenario.by_hand() } else { Some(scenario.clone()) };
    let (simulator, first) =
        Simulator::start(scenario.ok_or(ViewerError::TraceNotPlayable)?, inputs);
    Ok(RunSource::Live(simulator, first.recording.into()))
}

/// Renders an error as a terminal would show it, but without colour.
fn plain_text(error: &ScenarioError) -> String {
    anstream::adapter::strip_str(&report::error(error)).to_string().trim_end().to_owned()
}
