//! The tables of a scenario that belong to the gantry.

use std::{fmt, path::PathBuf, time::Duration};

use boardbench_firmware::gantry::Settings;
use boardbench_hal::{Cell, nxt::Nxt};
use boardbench_rig::{
    Preset,
    gantry::{self, Axis, AxisSettings, GantrySettings, HopperModel, Marks},
};
use serde_json::{Map, Value, json};

use super::{
    VOCABULARY,
    bench::GantryBench,
    game::{GameSettings, Player},
    human::HumanSettings,
    program::Program,
    referee::RefereeSettings,
};
use crate::{
    Fault, Key, RunResult, ScenarioError, SimulatedBrick,
    document::{Files, Node},
    nxt::LinkSettings,
    rig::{Bench, Control, Rig, Vocabulary},
};

#[derive(Clone)]
pub(crate) struct GantryRig {
    preset: Preset,
    pub hardware: GantrySettings,
    pub(super) game: GameSettings,
    pub(super) human: HumanSettings,
    pub(super) referee: RefereeSettings,
    pub(super) program: Program,
    /// If the firmware runs on a host.
    pub link: Option<LinkSettings>,
    /// If not, nothing that happens ends the run.
    pub(super) is_judged: bool,
}

impl GantryRig {
    pub(crate) fn read(root: &Node, files: Files) -> Result<Self, ScenarioError> {
        let game = GameSettings::read(root, files)?;
        let sized = |preset: Preset| {
            let mut hardware = preset.gantry();
            hardware.board.size = game.size.unwrap_or(hardware.board.size);
            hardware
        };
        let (preset, hardware) =
            root.section("hardware").read_over_preset(sized, GantrySettings::check)?;
        let human = HumanSettings::read(&root.section("human"), &hardware.board, &game)?;
        Ok(Self {
            referee: RefereeSettings::read(&root.section("referee"), &human)?,
            human,
            program: Program::read(&root.section("firmware"), &hardware, &game, files)?,
            link: LinkSettings::read(root)?,
            is_judged: true,
            preset,
            hardware,
            game,
        })
    }

    pub(crate) fn with_firmware<F, E>(
        &self,
        firmware: impl Fn(Nxt<SimulatedBrick>, Settings) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + 'static,
        E: fmt::Display,
    {
        Self { program: self.program.replaced(firmware), ..self.clone() }
    }

    /// With no program of its own, for a client on its serial line.
    pub(crate) fn for_a_client(&self, is_judged: bool) -> Self {
        let link = self.link.or(Some(LinkSettings::INSTANT));
        Self { program: self.program.left_to_a_client(), link, is_judged, ..self.clone() }
    }

    /// The VM charges its own opcodes, and those are what its calls cost.
    pub(super) fn call_time(&self) -> Duration {
        self.program.robotc().map_or(self.hardware.brick.call_time.duration(), |_| Duration::ZERO)
    }

    pub(crate) fn over_link(&self, link: LinkSettings) -> Self {
        Self { link: Some(link), ..self.clone() }
    }

    /// Settings that were changed for a part that the machine lacks, or that defeat each other.
    fn idle_options(&self) -> Vec<String> {
        let (own, usual) = (&self.hardware, self.preset.gantry());
        let has_lines = |axis| own.axis(axis).marks == Marks::Lines;
        let mut idle = Vec::new();
        if own.lines != usual.lines && !Axis::BOTH.into_iter().any(has_lines) {
            idle.push("hardware.lines has no effect, since no axis's `marks` are lines".to_owned());
        }
        if own.reloader != usual.reloader && own.reloader.balls == 0 {
            idle.push("hardware.reloader has no effect without `balls`".to_owned());
        }
        let colours = [
            ("balls.robot", own.balls.robot),
            ("balls.human", own.balls.human),
            ("board.colour", own.board.colour),
        ];
        for (one, other) in
            [(0, 1), (0, 2), (1, 2)].map(|(one, other)| (colours[one], colours[other]))
        {
            if one.1 == other.1 {
                idle.push(format!(
                    "hardware.{} and {} are both {}, which no sensor can tell apart",
                    one.0, other.0, one.1
                ));
            }
        }
        let shape = |axis: &AxisSettings| (axis.pin_width, axis.pin_narrowing);
        for axis in Axis::BOTH {
            if has_lines(axis) && shape(own.axis(axis)) != shape(usual.axis(axis)) {
                idle.push(format!(
                    "hardware.{axis}.pin_width and pin_narrowing have no effect on lines"
                ));
            }
        }
        idle
    }

    /// The same board and rule, with the robot choosing its own moves. None if it does already.
    pub(crate) fn without_replay(&self) -> Option<Self> {
        let mut rig = self.clone();
        rig.game.replay.take().map(|_| rig)
    }
}

impl Rig for GantryRig {
    fn vocabulary(&self) -> &'static Vocabulary {
        &VOCABULARY
    }

    fn read_fault(&self, tagged: &Node) -> Result<Fault, ScenarioError> {
        let fault: gantry::Fault = tagged.read()?;
        fault.check(&self.hardware).map_err(|error| tagged.section(fault.kind()).blame(error))?;
        Ok(Fault::Gantry(fault))
    }

    fn read_cell(&self, node: &Node) -> Result<Cell, ScenarioError> {
        let cell = node.read()?;
        self.hardware.board.check_cell("", cell).map_err(|error| node.error(error.message))?;
        Ok(cell)
    }

    fn robotc(&self) -> Option<&boardbench_robotc::Program> {
        self.program.robotc()
    }

    fn usual_hold(&self, _: Key) -> Duration {
        self.human.hold.duration()
    }

    fn settings(&self) -> serde_json::Map<String, serde_json::Value> {
        let mut hardware = json!(self.hardware);
        hardware["preset"] = json!(self.preset);
        let mut firmware = self.program.settings();
        if self.game.replay.is_some()
            && let Some(set) = firmware["set"].as_object_mut()
        {
            set.shift_remove("engine");
        }
        let tables = [
            ("firmware", firmware),
            ("hardware", hardware),
            ("game", self.game.table()),
            ("human", self.human.table()),
            ("referee", json!(self.referee)),
        ];
        let tables = tables.into_iter().chain(self.link.map(|link| ("link", json!(link))));
        tables.map(|(name, table)| (name.to_owned(), table)).collect()
    }

    fn files(&self) -> Vec<PathBuf> {
        let sources = self.robotc().into_iter().flat_map(|program| program.files());
        let named = self.paths().into_iter().filter(|([_, key], _)| *key != "folder");
        let controllers = self.program.controller().into_iter().flat_map(|one| one.files());
        sources.map(Into::into).chain(named.map(|(_, path)| path)).chain(controllers).collect()
    }

    fn outside_programs(&self) -> Vec<String> {
        let controller = self.program.controller().map(|controller| controller.description());
        controller.into_iter().chain(self.human.command_line()).collect()
    }

    fn paths(&self) -> Vec<([&'static str; 2], PathBuf)> {
        let program = self.robotc().and_then(|program| program.files().next());
        let paths = [
            (["firmware", "program"], program.map(PathBuf::from)),
            (["firmware", "folder"], self.program.controller().and_then(|one| one.folder())),
            (["game", "replay"], self.game.replay.as_ref().map(|replay| replay.path.clone())),
            (["human", "engine"], self.human.program().map(PathBuf::from)),
        ];
        paths.into_iter().filter_map(|(key, path)| Some((key, path?))).collect()
    }

    fn make_portable(&self, file: &mut Map<String, Value>, run: &RunResult) {
        if self.human.program().is_some()
            && let Some(Value::Object(human)) = file.get_mut("human")
        {
            let moves = run.placements.iter().filter(|one| one.by_human).map(|one| one.cell);
            human.retain(|key, _| !key.starts_with("engine"));
            human.insert("moves".into(), json!(Vec::from_iter(moves)));
        }
        if self.hardware.hopper.model == HopperModel::Physics {
            let hopper = &mut file.entry("hardware").or_insert(json!({}))["hopper"];
            let unused = HopperModel::Statistical.unused_settings();
            if let Value::Object(written) = hopper {
                written.retain(|key, _| !unused.contains(&key.as_str()));
            }
            hopper["model"] = json!(HopperModel::Statistical);
            (hopper["jam_rate"], hopper["double_rate"]) = (json!("0 %"), json!("0 %"));
        }
    }

    fn warnings(&self) -> Vec<String> {
        let (hopper, usual) = (json!(self.hardware.hopper), json!(self.preset.gantry().hopper));
        let unused = self
            .hardware
            .hopper
            .model
            .unused_settings()
            .iter()
            .filter(|&&key| hopper[key] != usual[key]);
        let hopper = unused.map(|key| {
            format!("hardware.hopper.{key} has no effect with the hopper model {}", hopper["model"])
        });
        let opening = self.program.has_opening() && self.game.first == Player::Human;
        let timeout = self.referee.timeout;
        let thinking = self.program.think_time().filter(|&time| time >= timeout).map(|time| {
            format!("firmware.set.think_time is {time}, so thinking alone can run into referee.timeout, {timeout}")
        });
        hopper
            .chain(self.idle_options())
            .chain(
                opening
                    .then(|| "firmware.set.opening has no effect when the human starts".to_owned()),
            )
            .chain(thinking)
            .chain(
                self.robotc()
                    .into_iter()
                    .flat_map(|program| program.warnings())
                    .map(ToString::to_string),
            )
            .chain(self.human.warnings())
            .chain(self.game.replay.iter().flat_map(|replay| replay.warnings()))
            .collect()
    }

    fn start(&self, seed: u64, control: Control) -> Box<dyn Bench> {
        Box::new(GantryBench::new(self, seed, control))
    }
}
