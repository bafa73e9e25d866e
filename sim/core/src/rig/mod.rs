//! What a machine must provide. Each rig plugs in through these traits, and nowhere else.

mod bench;
mod layout;
mod shrinking;
mod tuning;
mod vocabulary;

use std::{any::Any, net::TcpListener, path::Path, sync::Arc, time::Duration};

use boardbench_config::{Files, Keys, Node, ScenarioError, Section, Synonyms, UsedFiles, keys, of};
use boardbench_hal::Cell;
use boardbench_parts::Preset;

pub use self::{
    bench::{Bench, Control, Evidence, RigCheck},
    layout::{Layout, Signals},
    shrinking::{MoveGuide, ShrinkHints},
    tuning::{Assumption, TuningDefaults},
    vocabulary::Vocabulary,
};
use crate::{Fault, Placement, RunResult};

/// The tables of a scenario, by their keys.
pub type Tables = serde_json::Map<String, serde_json::Value>;

type ReadRig = fn(&Node, Files) -> Result<Arc<dyn Rig>, ScenarioError>;

/// The `preset` key of `[hardware]`, which is not part of any rig's settings type.
pub const PRESET: Keys = keys! {
    /// The settings to start from.
    preset = of::<Preset>(),
};

/// A kind of machine: one entry in the list of rigs.
#[derive(Debug, Clone, Copy)]
pub struct RigKind {
    /// Its name, and the other names that its scenarios may use.
    pub vocabulary: fn() -> &'static Vocabulary,
    /// Reads its tables of a scenario.
    pub read: ReadRig,
    /// The top-level tables that only this rig has.
    pub tables: Keys,
    /// Its settings that have two keys.
    pub synonyms: &'static [Synonyms],
    /// Describes its keys, in the order of the manual.
    pub sections: fn() -> Vec<Section>,
    /// Finds the files that the examples in those sections name.
    pub example_files: fn(&Path) -> Option<&'static [u8]>,
    /// Reads the rig's layout from a recording. None if it is damaged.
    pub read_layout: fn(&serde_json::Value) -> Option<Box<dyn Layout>>,
}

impl RigKind {
    /// The value of `rig` that chooses it.
    pub fn name(&self) -> &'static str {
        (self.vocabulary)().name
    }
}

/// A rig with its settings, its firmware and its human: the rig-specific part of a scenario.
pub trait Rig: Any + Send + Sync {
    /// The names that its scenarios may use.
    fn vocabulary(&self) -> &'static Vocabulary;

    /// Powers the machine up.
    fn start(&self, seed: u64, control: Control) -> Box<dyn Bench>;

    /// Its tables of the scenario, with every default filled in.
    fn settings(&self) -> Tables;

    /// Reads a table whose one key is a kind of fault, and holds that fault's settings.
    fn read_fault(&self, tagged: &Node) -> Result<Fault, ScenarioError>;

    /// Reads a cell that is on this board.
    fn read_cell(&self, node: &Node) -> Result<Cell, ScenarioError>;

    /// Reads an expectation that only this rig has. None if the key is not one of those.
    fn read_check(
        &self,
        key: &str,
        node: &Node,
    ) -> Result<Option<Box<dyn RigCheck>>, ScenarioError>;

    /// Validates the value of one of [its own actions](Vocabulary::own_actions) in a step, and
    /// returns a description of the action.
    fn read_action(&self, action: &str, _value: &Node) -> Result<String, ScenarioError> {
        Ok(action.to_owned())
    }

    /// How long a key is held if the step does not say.
    fn default_hold(&self) -> Duration;

    /// The rig set up for a person to play. It also removes from `written` the settings that would
    /// play in that person's place.
    fn by_hand(&self, written: &mut Tables) -> Arc<dyn Rig>;

    /// The rig with no firmware of its own, for a client on its serial line to drive. Unless it
    /// `is_judged`, nothing ends the run. If an `image` is given, that firmware answers the client.
    /// None if it has no such line.
    fn for_a_client(
        &self,
        _is_judged: bool,
        _image: Option<&Path>,
    ) -> Option<Result<Arc<dyn Rig>, ScenarioError>> {
        None
    }

    /// The rig set up to wait for GDB on this socket. None if its firmware is not machine code.
    fn debugged(&self, _listener: TcpListener) -> Option<Arc<dyn Rig>> {
        None
    }

    /// The defaults for `sweep` and `tune`.
    fn tuning(&self) -> TuningDefaults;

    /// What it suggests to `shrink`, to find a smaller scenario that fails as this run did.
    fn shrink_hints(&self, _failed: &RunResult) -> ShrinkHints {
        ShrinkHints::default()
    }

    /// The files that it needs besides the scenario's own, starting with the firmware's.
    fn used_files(&self) -> UsedFiles;

    /// The outside programs that a run starts, and the devices that it talks to, in words.
    fn outside_programs(&self) -> Vec<String>;

    /// A warning for each setting that was changed but has no effect.
    fn warnings(&self) -> Vec<String>;

    /// The trace that it reads in place of running firmware. Nobody can play a trace.
    fn trace(&self) -> Option<&Path> {
        None
    }

    /// The value below which nobody would notice this metric, if there is such a value.
    fn perception_threshold(&self, _metric: &str) -> Option<f64> {
        None
    }

    /// Writes the settings that it reads from other files into a scenario that is being saved.
    fn inline_files(&self, _file: &mut Tables) {}

    /// Removes from a scenario whatever another computer might not reproduce, given the moves that
    /// the run had.
    fn make_portable(&self, _file: &mut Tables, _moves: &[Placement]) {}
}
