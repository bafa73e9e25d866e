//! What the harness needs of a machine. Each rig plugs in here, and nowhere else.

use std::{path::PathBuf, time::Duration};

use boardbench_hal::{Cell, Instant};
use boardbench_rig::Preset;
use boardbench_robotc::{Probe, Program};

use crate::{
    Event, Expectation, Fault, Input, Key, Outcome, RunResult, ScenarioError, ViolationKind,
    document::Node,
    metrics::Metric,
    record::Record,
    recording::{Stage, Tape},
    scenario::Incident,
    schema::{Keys, keys, of},
};

/// The key of `[hardware]` that is no part of a rig's settings.
pub(crate) const PRESET: Keys = keys! {
    /// The settings to start from (default `nominal`).
    preset = of::<Preset>(),
};

/// The names that mean something on a rig. A scenario that uses another rig's is refused.
pub(crate) struct Vocabulary {
    pub metrics: &'static [Metric],
    pub faults: &'static [&'static str],
    /// Of steps.
    pub actions: &'static [&'static str],
    pub keys: &'static [Key],
    pub events: &'static [&'static str],
    pub outcomes: &'static [Outcome],
    pub violations: &'static [ViolationKind],
    /// Of `turn.N` in expectations.
    pub turn_fields: &'static [&'static str],
    pub output: Output,
}

/// What firmware shows things on, and so which expectations there are on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Output {
    Brick,
    Matrix,
}

/// A rig with its settings, its firmware and its human: the part of a scenario that is its own.
pub(crate) trait Rig: Send + Sync {
    fn vocabulary(&self) -> &'static Vocabulary;

    /// Reads a table whose one key is a kind of fault, and holds that fault's settings.
    fn read_fault(&self, tagged: &Node) -> Result<Fault, ScenarioError>;

    /// Reads a cell that is on this board.
    fn read_cell(&self, node: &Node) -> Result<Cell, ScenarioError>;

    /// The firmware, if it is a ROBOTC program.
    fn robotc(&self) -> Option<&Program>;

    /// How long a key is held, unless a step says.
    fn usual_hold(&self, key: Key) -> Duration;

    /// Its tables of the scenario, with every default filled in.
    fn settings(&self) -> serde_json::Map<String, serde_json::Value>;

    /// The files that it needs besides the scenario's own, its firmware's first.
    fn files(&self) -> Vec<PathBuf>;

    /// The outside programs that a run starts, and the devices that it talks to, in words.
    fn outside_programs(&self) -> Vec<String>;

    /// Each table and key that names a file, and where that file is.
    fn paths(&self) -> Vec<([&'static str; 2], PathBuf)>;

    /// The value up to which nobody would notice this metric, if it has one.
    fn unnoticed(&self, _metric: &str) -> Option<f64> {
        None
    }

    /// Takes out of a scenario's tables whatever another machine might not repeat of this run.
    fn make_portable(&self, _file: &mut serde_json::Map<String, serde_json::Value>, _: &RunResult) {
    }

    /// Settings that were changed to no effect.
    fn warnings(&self) -> Vec<String>;

    fn start(&self, seed: u64, control: Control) -> Box<dyn Bench>;
}

/// Who plays the human's side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Control {
    Human,
    /// A script, through [`Bench::apply`].
    Script,
    /// A person, the same way, but with no help through any menus.
    Hand,
}

/// A rig that is running.
pub(crate) trait Bench {
    fn now(&self) -> Instant;

    /// Runs until `until`, but returns sooner when there are events or the run is over.
    fn advance(&mut self, until: Instant);

    /// Moves the events since the last call into `events`, which is empty.
    fn take_events(&mut self, events: &mut Vec<Event>);

    /// An error says why it cannot be done now.
    fn apply(&mut self, input: &Input) -> Result<(), String>;

    /// Sends bytes to a brick with no program of its own, and gives those that have come from it.
    fn talk(&mut self, _bytes: &[u8]) -> Vec<u8> {
        Vec::new()
    }

    fn is_humans_turn(&self) -> bool;

    /// Whether the human's hands are still at something that a script must wait for. They come
    /// free only at a moment that has an event.
    fn is_busy(&self) -> bool {
        false
    }

    fn is_over(&self) -> bool;

    /// Ends the run as it stands, if it is not over.
    fn stop(&mut self);

    /// The script has run out. The run ends once the turn that it began has been played out.
    fn finish_turn(&mut self) {
        self.stop();
    }

    fn record(&self) -> Record;

    /// The way into the firmware, if it is a ROBOTC program.
    fn probe(&self) -> Option<&Probe>;

    /// A move that could not be played: of the human's list or engine, or of a replayed game.
    fn unplayable_move(&self) -> Option<Expectation>;

    /// What the parts that [`Rig::make_portable`] takes out have done, as faults.
    fn mishaps(&self) -> Vec<Incident> {
        Vec::new()
    }

    fn board_text(&self) -> String;

    /// What a recording needs to draw it. From now on it is ready to be sampled.
    fn stage(&mut self) -> Stage;

    /// Notes its state, at each whole millisecond and at the end.
    fn sample(&mut self, tape: &mut Tape);
}
