//! The gantry as one of the rigs.

use std::{fmt::Display, net::TcpListener, path::Path, sync::Arc, time::Duration};

use boardbench_config::{Form, Keys, Node, ScenarioError, UsedFiles, keys};
use boardbench_core::{
    Bench, Control, Fault, Placement, Rig, RigCheck, RigKind, RunResult, Scenario, ShrinkHints,
    Tables, TuningDefaults, Vocabulary,
};
use boardbench_emulator::Emulation;
use boardbench_firmware::gantry::Settings;
use boardbench_hal::{Cell, nxt::Nxt};
use boardbench_hopper::HopperModel;
use boardbench_nxt::{FirmwareCheck, LinkSettings, SimulatedBrick};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    bench::GantryBench,
    game::Player,
    machine::{self, GantrySettings},
    recording::GantryLayout,
    reference,
    settings::GantryRig,
    shrinking, tuning,
    vocabulary::VOCABULARY,
};

/// The gantry's entry in the list of rigs.
pub const RIG: RigKind = RigKind {
    vocabulary: || &VOCABULARY,
    read: |root, files| Ok(Arc::new(GantryRig::read(root, files)?)),
    tables: TABLES,
    synonyms: &[["game.size", "hardware.board.size"]],
    sections: reference::sections,
    example_files: boardbench_nxt::example_program,
    read_layout: |json| Some(Box::new(GantryLayout::deserialize(json).ok()?)),
};

const TABLES: Keys = keys! {
    /// Puts a gantry's firmware on a host, a serial line away from a brick with LEGO's firmware.
    link = Form::Table(Vec::new()),
};

/// Returns the scenario with this firmware in place of its `program`. Fails if the scenario's rig
/// is not a gantry.
pub fn with_firmware<F, E>(
    scenario: &Scenario,
    firmware: impl Fn(Nxt<SimulatedBrick>, Settings) -> F + Send + Sync + 'static,
) -> Result<Scenario, ScenarioError>
where
    F: Future<Output = Result<(), E>> + 'static,
    E: Display,
{
    let rig = GantryRig::of(scenario)?;
    Ok(scenario.with_rig(GantryRig { program: rig.program.replaced(firmware), ..rig.clone() }))
}

impl GantryRig {
    /// The rig of a scenario, which must be a gantry.
    pub(crate) fn of(scenario: &Scenario) -> Result<&Self, ScenarioError> {
        let (name, kind) = (scenario.name(), scenario.vocabulary().name);
        scenario.rig_as().ok_or_else(|| {
            ScenarioError::new(format!("{name} is a {kind}, and this needs a gantry"))
        })
    }
}

impl Rig for GantryRig {
    fn vocabulary(&self) -> &'static Vocabulary {
        &VOCABULARY
    }

    fn read_fault(&self, tagged: &Node) -> Result<Fault, ScenarioError> {
        let fault: machine::Fault = tagged.read()?;
        fault.check(&self.hardware).map_err(|error| tagged.section(fault.kind()).blame(error))?;
        Ok(Fault::new(fault))
    }

    fn read_cell(&self, node: &Node) -> Result<Cell, ScenarioError> {
        let cell = node.read()?;
        self.hardware.board.check_cell("", cell).map_err(|error| node.error(error.message))?;
        Ok(cell)
    }

    fn read_check(
        &self,
        key: &str,
        node: &Node,
    ) -> Result<Option<Box<dyn RigCheck>>, ScenarioError> {
        Ok(FirmwareCheck::read(key, node, self.program.robotc())?.map(|check| Box::new(check) as _))
    }

    fn read_action(&self, _: &str, refills: &Node) -> Result<String, ScenarioError> {
        if refills.read()? {
            Ok("refill the hopper".to_owned())
        } else {
            Err(refills.error("expected true"))
        }
    }

    /// Of a replayed game only the board's size and the rule are kept, and the robot chooses its
    /// own moves.
    fn by_hand(&self, written: &mut Tables) -> Arc<dyn Rig> {
        let mut rig = self.clone();
        if rig.game.replay.take().is_some() {
            written["game"] = rig.game.table();
            written["game"]["size"] = json!(rig.hardware.board.size);
        }
        Arc::new(rig)
    }

    fn for_a_client(
        &self,
        is_judged: bool,
        image: Option<&Path>,
    ) -> Option<Result<Arc<dyn Rig>, ScenarioError>> {
        let program = match image.or(self.program.emulation().map(Emulation::image)) {
            Some(image) => {
                Emulation::for_a_client(image, self.link).map(|brick| self.program.emulated(brick))
            }
            None => Ok(self.program.remote_controlled()),
        };
        let link = self.link.or(Some(LinkSettings::INSTANT));
        Some(
            program.map(|program| Arc::new(Self { program, link, is_judged, ..self.clone() }) as _),
        )
    }

    fn debugged(&self, listener: TcpListener) -> Option<Arc<dyn Rig>> {
        let program = self.program.emulated(self.program.emulation()?.debugged(listener));
        Some(Arc::new(Self { program, ..self.clone() }))
    }

    fn tuning(&self) -> TuningDefaults {
        tuning::defaults(self)
    }

    fn shrink_hints(&self, failed: &RunResult) -> ShrinkHints {
        shrinking::hints(self, failed)
    }

    fn default_hold(&self) -> Duration {
        self.human.hold.duration()
    }

    fn settings(&self) -> Tables {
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

    fn used_files(&self) -> UsedFiles {
        let mut used = self.program.used_files();
        let replay = self.game.replay.as_ref();
        used.paths.extend(replay.map(|replay| (["game", "replay"], replay.path.clone())));
        used.paths.extend(self.human.program().map(|path| (["human", "engine"], path.into())));
        let named = used.paths.iter().filter(|([_, key], _)| *key != "folder");
        used.files.extend(named.map(|(_, path)| path.clone()));
        used
    }

    fn outside_programs(&self) -> Vec<String> {
        let controller = self.program.controller().map(|controller| controller.description());
        controller.into_iter().chain(self.human.command_line()).collect()
    }

    fn make_portable(&self, file: &mut Tables, moves: &[Placement]) {
        if self.human.program().is_some()
            && let Some(Value::Object(human)) = file.get_mut("human")
        {
            let moves: Vec<_> =
                moves.iter().filter(|placed| placed.by_human).map(|placed| placed.cell).collect();
            human.retain(|key, _| !key.starts_with("engine"));
            human.insert("moves".into(), json!(moves));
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
        let preset = GantrySettings::of(self.preset);
        let (hopper, defaults) = (json!(self.hardware.hopper), json!(preset.hopper));
        let unused = self
            .hardware
            .hopper
            .model
            .unused_settings()
            .iter()
            .filter(|&&key| hopper[key] != defaults[key]);
        let hopper = unused.map(|key| {
            format!("hardware.hopper.{key} has no effect with the hopper model {}", hopper["model"])
        });
        let opening = self.program.has_opening() && self.game.first == Player::Human;
        let timeout = self.referee.timeout;
        let thinking = self.program.think_time().filter(|&time| time >= timeout).map(|time| {
            format!("firmware.set.think_time is {time}, so thinking alone can run into referee.timeout, {timeout}")
        });
        hopper
            .chain(self.hardware.unused_settings(&preset))
            .chain(self.hardware.colour_warnings())
            .chain(self.program.homing_warnings(&self.hardware))
            .chain(self.hardware.reach_warnings().filter(|_| self.game.is_played))
            .chain(
                opening
                    .then(|| "firmware.set.opening has no effect when the human starts".to_owned()),
            )
            .chain(thinking)
            .chain(self.program.warnings())
            .chain(self.human.warnings())
            .chain(self.game.replay.iter().flat_map(|replay| replay.warnings()))
            .collect()
    }

    fn start(&self, seed: u64, control: Control) -> Box<dyn Bench> {
        Box::new(GantryBench::new(self, seed, control))
    }
}
