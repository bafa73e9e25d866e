//! The brick as one of the rigs.

use std::{net::TcpListener, path::Path, sync::Arc, time::Duration};

use boardbench_config::{Files, Form, Keys, Node, ScenarioError, Section, UsedFiles, keys, of};
use boardbench_core::{
    Bench, Control, Fault, Rig, RigCheck, RigKind, Tables, TuningDefaults, Vocabulary,
    expect_section, script_section,
};
use boardbench_emulator::Emulation;
use boardbench_hal::Cell;
use boardbench_nxt::{FirmwareCheck, LinkSettings, RobotC, example_program};
use boardbench_serial::{ExternalController, PythonScript};
use boardbench_units::{Time, within};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    BrickBench,
    bench::HOLD,
    program::{CONTROLLER_KEYS, Program, WATCH},
    recording::BrickLayout,
    returned::Returned,
    steps::Actions,
    vocabulary::VOCABULARY,
};

/// The brick's entry in the list of rigs.
pub const RIG: RigKind = RigKind {
    vocabulary: || &VOCABULARY,
    read: |root, files| Ok(Arc::new(BrickRig::read(root, files)?)),
    tables: TABLES,
    synonyms: &[],
    sections,
    example_files: example_program,
    read_layout: |json| {
        Some(Box::new(<BrickLayout as serde::Deserialize>::deserialize(json).ok()?))
    },
};

const TABLES: Keys = keys! {
    /// The serial line from an nxt-python script, or from a client, to a bare brick.
    link = Form::Table(Vec::new()),
};

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RefereeSettings {
    /// How long a `call` may take to return, or a program with no script to end.
    timeout: Time,
}

#[derive(Clone)]
struct BrickRig {
    program: Program,
    /// The serial line, if the program runs on a host.
    link: Option<LinkSettings>,
    actions: Actions,
    referee: RefereeSettings,
}

impl BrickRig {
    fn read(root: &Node, files: Files) -> Result<Self, ScenarioError> {
        root.refuse(&["hardware", "game", "human", "fault"], "a bare brick has no such table")?;
        let (program, actions) = Program::read(root, files)?;
        if program.default_link().is_none() {
            root.refuse(&["link"], "on a bare brick, only nxt-python and a client have a line")?;
        }
        let link = LinkSettings::read(root)?.or(program.default_link());
        let limits = root.section("referee");
        let referee = limits.read_over(&RefereeSettings { timeout: Time(60.0) })?;
        within("timeout", referee.timeout, 0.001..=3600.0).map_err(|error| limits.blame(error))?;
        Ok(Self { program, link, actions, referee })
    }

    /// Whether a client drives it.
    fn is_served(&self) -> bool {
        self.link.is_some() && self.program.controller().is_none()
    }
}

fn sections() -> Vec<Section> {
    let example = "rig = 'brick'\nfirmware.program = 'robot.c'";
    let mut robotc = RobotC::KEYS.fields();
    robotc.retain(|field| field.name != WATCH);
    let mut python = ExternalController::KEYS.fields();
    python.retain(|field| CONTROLLER_KEYS.contains(&field.name.as_str()));
    python.extend(PythonScript::KEYS.fields());
    vec![
        Section::new(
            "Brick: firmware and referee",
            "See [testing one function](../how-to/debug.md#test-one-function).",
        )
        .within(VOCABULARY.name, example)
        .with("firmware", Program::KEYS.fields())
        .with("firmware", robotc)
        .with("referee", of::<RefereeSettings>().fields())
        .within("brick's Python", "rig = 'brick'\nfirmware.program = 'robot.py'")
        .with("firmware", python)
        .within("brick's image", "rig = 'brick'\nfirmware.image = 'robot.bin'")
        .with("firmware", Emulation::KEYS.fields())
        .within("brick's line", "rig = 'brick'\nfirmware.program = 'client'\n[link]")
        .with("link", of::<LinkSettings>().fields()),
        script_section("Brick: steps", &VOCABULARY),
        expect_section("Brick: expectations", &VOCABULARY),
    ]
}

impl Rig for BrickRig {
    fn vocabulary(&self) -> &'static Vocabulary {
        &VOCABULARY
    }

    fn start(&self, seed: u64, control: Control) -> Box<dyn Bench> {
        let bench = BrickBench::of(self.program.start(self.link, seed));
        // Nothing shows when a client has finished.
        let awaits_the_end = control == Control::Human && !self.is_served();
        Box::new(bench.for_scenario(
            &self.actions,
            self.referee.timeout.duration(),
            awaits_the_end,
            self.link.is_some(),
        ))
    }

    fn settings(&self) -> Tables {
        let tables = [("firmware", self.program.settings()), ("referee", json!(self.referee))];
        let tables = tables.into_iter().chain(self.link.map(|link| ("link", json!(link))));
        tables.map(|(name, table)| (name.to_owned(), table)).collect()
    }

    fn read_fault(&self, tagged: &Node) -> Result<Fault, ScenarioError> {
        Err(tagged.error("a bare brick has no faults"))
    }

    fn read_cell(&self, node: &Node) -> Result<Cell, ScenarioError> {
        Err(node.error("a bare brick has no board"))
    }

    fn read_check(
        &self,
        key: &str,
        node: &Node,
    ) -> Result<Option<Box<dyn RigCheck>>, ScenarioError> {
        if key == Returned::KEY {
            return Ok(Some(Box::new(Returned::read(node)?)));
        }
        Ok(FirmwareCheck::read(key, node, self.program.robotc())?.map(|check| Box::new(check) as _))
    }

    fn read_action(&self, action: &str, value: &Node) -> Result<String, ScenarioError> {
        Ok(format!("{action} {}", value.read::<serde_json::Value>()?))
    }

    fn default_hold(&self) -> Duration {
        HOLD
    }

    fn by_hand(&self, _: &mut Tables) -> Arc<dyn Rig> {
        Arc::new(Self { actions: Actions::default(), ..self.clone() })
    }

    fn for_a_client(
        &self,
        _: bool,
        image: Option<&Path>,
    ) -> Option<Result<Arc<dyn Rig>, ScenarioError>> {
        let program = match image.or(self.program.emulation().map(Emulation::image)) {
            Some(image) => {
                Emulation::for_a_client(image, self.link).map(Box::new).map(Program::Emulated)
            }
            None => Ok(Program::Client),
        };
        let link = self.link.or(Program::Client.default_link());
        Some(program.map(|program| Arc::new(Self { program, link, ..self.clone() }) as _))
    }

    fn debugged(&self, listener: TcpListener) -> Option<Arc<dyn Rig>> {
        let program = Program::Emulated(self.program.emulation()?.debugged(listener).into());
        Some(Arc::new(Self { program, ..self.clone() }))
    }

    fn tuning(&self) -> TuningDefaults {
        let reported = &["motor.A.angle", "motor.B.angle", "motor.C.angle"];
        TuningDefaults { reported, goal: reported[0], variables: &[], runs: 600, assumptions: &[] }
    }

    fn used_files(&self) -> UsedFiles {
        self.program.used_files()
    }

    fn outside_programs(&self) -> Vec<String> {
        self.program.controller().map(ExternalController::description).into_iter().collect()
    }

    fn warnings(&self) -> Vec<String> {
        match &self.program {
            Program::RobotC(robotc) => robotc.warnings(),
            Program::Emulated(emulation) => emulation.warnings().to_vec(),
            Program::Python(_) | Program::Client => Vec::new(),
        }
    }
}
