//! The tables of a scenario that belong to the console.

use std::{
    fmt,
    path::{Path, PathBuf},
    time::Duration,
};

use boardbench_firmware::console::{Mode, Settings};
use boardbench_hal::Cell;
use boardbench_rig::{
    Preset,
    console::{self, ConsoleSettings, RowDriver},
};
use boardbench_units::within;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    SimulatedConsole, VOCABULARY, bench::ConsoleBench, human::HumanSettings, program::Program,
    referee::RefereeSettings,
};
use crate::{
    Fault, Key, ScenarioError,
    document::{Files, Node},
    rig::{Bench, Control, Rig, Vocabulary},
};

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GameSettings {
    /// Who plays red, and who green (default `human-computer`).
    pub mode: Mode,
    /// The computer's level: 1 plays as `random`, 2 as `edges` and 3 as `weights` (default 1).
    pub level: u8,
}

#[derive(Clone)]
pub(crate) struct ConsoleRig {
    preset: Preset,
    pub(super) hardware: ConsoleSettings,
    pub(super) game: GameSettings,
    /// Whether the scenario says which game, so that a script need not go through the menus.
    pub(super) game_is_stated: bool,
    pub(super) human: HumanSettings,
    pub(super) referee: RefereeSettings,
    pub(super) program: Program,
}

impl ConsoleRig {
    pub(crate) fn read(root: &Node, files: Files) -> Result<Self, ScenarioError> {
        if let Some(link) = root.get("link") {
            return Err(link.error("this is the serial line to an NXT, and a console has none"));
        }
        let (preset, hardware) =
            root.section("hardware").read_over_preset(Preset::console, ConsoleSettings::check)?;
        let table = root.section("game");
        let game = table.read_over(&GameSettings { mode: Mode::default(), level: 1 })?;
        within("level", game.level, 1.0..=3.0).map_err(|error| table.blame(error))?;
        let rig = Self {
            preset,
            hardware,
            game,
            game_is_stated: !table.entries()?.is_empty(),
            human: HumanSettings::read(&root.section("human"), game.mode)?,
            referee: RefereeSettings::read(&root.section("referee"))?,
            program: Program::read(&root.section("firmware"), files)?,
        };
        let steps = root.get("step").map(Node::items).unwrap_or_default();
        let hands = steps.iter().find_map(|step| step.get("press").or(step.get("place")));
        match root.get("game").or(root.get("human")).or(hands) {
            Some(node) if rig.program.trace().is_some() => {
                Err(node.error("the program is a trace, which nobody can play"))
            }
            _ => Ok(rig),
        }
    }

    pub(crate) fn trace_path(&self) -> Option<&Path> {
        self.program.trace().map(|trace| trace.path.as_path())
    }

    pub(crate) fn with_firmware<F, E>(
        &self,
        firmware: impl Fn(SimulatedConsole, Settings) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + 'static,
        E: fmt::Display,
    {
        Self { program: self.program.replaced(firmware), ..self.clone() }
    }
}

impl Rig for ConsoleRig {
    fn vocabulary(&self) -> &'static Vocabulary {
        &VOCABULARY
    }

    fn unnoticed(&self, metric: &str) -> Option<f64> {
        let eye = &self.hardware.eye;
        [
            (super::metrics::FLICKER, eye.flicker_threshold),
            (super::metrics::GHOSTING, eye.ghost_threshold),
        ]
        .into_iter()
        .find_map(|(known, threshold)| (known.name == metric).then_some(threshold.0))
    }

    fn read_fault(&self, tagged: &Node) -> Result<Fault, ScenarioError> {
        let fault: console::Fault = tagged.read()?;
        fault.check().map_err(|error| tagged.section(fault.kind()).blame(error))?;
        Ok(Fault::Console(fault))
    }

    fn read_cell(&self, node: &Node) -> Result<Cell, ScenarioError> {
        read_cell(node)
    }

    fn robotc(&self) -> Option<&boardbench_robotc::Program> {
        None
    }

    fn usual_hold(&self, _: Key) -> Duration {
        self.human.hold.duration()
    }

    fn settings(&self) -> serde_json::Map<String, serde_json::Value> {
        let mut hardware = json!(self.hardware);
        hardware["preset"] = json!(self.preset);
        let mut tables = vec![
            ("firmware", self.program.settings()),
            ("hardware", hardware),
            ("referee", json!(self.referee)),
        ];
        if self.program.trace().is_none() {
            tables.extend([("game", json!(self.game)), ("human", json!(self.human))]);
        }
        tables.into_iter().map(|(name, table)| (name.to_owned(), table)).collect()
    }

    fn files(&self) -> Vec<PathBuf> {
        self.program.files()
    }

    fn outside_programs(&self) -> Vec<String> {
        self.program.outside_program().into_iter().collect()
    }

    fn paths(&self) -> Vec<([&'static str; 2], PathBuf)> {
        Vec::from_iter(self.program.path().map(|(key, path)| (["firmware", key], path)))
    }

    fn warnings(&self) -> Vec<String> {
        let usual = self.preset.console();
        let unused = match self.hardware.row_driver {
            RowDriver::Uln2803 if self.hardware.decoder_output != usual.decoder_output => {
                Some("hardware.decoder_output has no effect behind a ULN2803")
            }
            RowDriver::Wires if self.hardware.uln2803 != usual.uln2803 => {
                Some("hardware.uln2803 has no effect unless it is the row_driver")
            }
            _ => None,
        };
        self.program.warnings().into_iter().chain(unused.map(str::to_owned)).collect()
    }

    fn start(&self, seed: u64, control: Control) -> Box<dyn Bench> {
        Box::new(ConsoleBench::new(self, seed, control))
    }
}

pub(super) fn read_cell(node: &Node) -> Result<Cell, ScenarioError> {
    let cell: Cell = node.read()?;
    if cell.fits(8) {
        Ok(cell)
    } else {
        Err(node.error(format!("{cell} is off the matrix, a1 to h8")))
    }
}
