//! The console as one of the rigs.

use std::{fmt::Display, net::TcpListener, path::Path, sync::Arc, time::Duration};

use boardbench_config::{Keys, Node, ScenarioError, UsedFiles};
use boardbench_core::{
    Assumption, Bench, Control, Fault, Rig, RigCheck, RigKind, RunResult, Scenario, ShrinkHints,
    Tables, TuningDefaults, Vocabulary,
};
use boardbench_firmware::console::Settings;
use boardbench_hal::Cell;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    SimulatedConsole,
    bench::ConsoleBench,
    checks::ConsoleCheck,
    game::read_cell,
    machine::{self, ConsoleSettings},
    metrics,
    recording::ConsoleLayout,
    reference,
    settings::ConsoleRig,
    shrinking,
    vocabulary::VOCABULARY,
};

/// The console's entry in the list of rigs.
pub const RIG: RigKind = RigKind {
    vocabulary: || &VOCABULARY,
    read: |root, files| Ok(Arc::new(ConsoleRig::read(root, files)?)),
    tables: Keys::NONE,
    synonyms: &[],
    sections: reference::sections,
    example_files: |_| None,
    read_layout: |json| {
        let layout = ConsoleLayout::deserialize(json).ok()?;
        layout.hardware.check().ok()?;
        Some(Box::new(layout))
    },
};

const TUNED: &[&str] = &["step=0.2ms..2ms:0.1ms", "debounce=0ms..30ms:1ms", "scan=row,dot"];
const ASSUMPTIONS: &[Assumption] = &[
    Assumption { name: "supply voltage", keys: &["hardware.supply.voltage"], factors: &[0.9, 1.1] },
    Assumption { name: "pin time", keys: &["hardware.pin_time"], factors: &[0.5, 2.0] },
    Assumption {
        name: "contact bounce",
        keys: &["hardware.bounce.mean", "hardware.bounce.max"],
        factors: &[2.0],
    },
    Assumption {
        name: "eye time constant",
        keys: &["hardware.eye.time_constant"],
        factors: &[0.8, 1.25],
    },
];

/// Returns the scenario with this firmware in place of its `program`, or `None` if its rig is not
/// the console.
pub fn with_firmware<F, E>(
    scenario: &Scenario,
    firmware: impl Fn(SimulatedConsole, Settings) -> F + Send + Sync + 'static,
) -> Option<Scenario>
where
    F: Future<Output = Result<(), E>> + 'static,
    E: Display,
{
    let rig: &ConsoleRig = scenario.rig_as()?;
    Some(scenario.with_rig(ConsoleRig { program: rig.program.replaced(firmware), ..rig.clone() }))
}

impl ConsoleRig {
    fn need_uart(&self, node: &Node) -> Result<(), ScenarioError> {
        if self.program.has_uart() {
            Ok(())
        } else {
            Err(node.error("only an AVR binary has a UART"))
        }
    }
}

impl Rig for ConsoleRig {
    fn vocabulary(&self) -> &'static Vocabulary {
        &VOCABULARY
    }

    fn perception_threshold(&self, metric: &str) -> Option<f64> {
        let eye = &self.hardware.eye;
        [(metrics::FLICKER, eye.flicker_threshold), (metrics::GHOSTING, eye.ghost_threshold)]
            .into_iter()
            .find_map(|(known, threshold)| (known.name == metric).then_some(threshold.0))
    }

    fn read_fault(&self, tagged: &Node) -> Result<Fault, ScenarioError> {
        let fault: machine::Fault = tagged.read()?;
        fault.check().map_err(|error| tagged.section(fault.kind()).blame(error))?;
        if matches!(fault, machine::Fault::StuckAddress { .. })
            && !self.program.wiring.connections.has_decoder()
        {
            return Err(tagged.section(fault.kind()).error("this console has no address lines"));
        }
        Ok(Fault::new(fault))
    }

    fn read_cell(&self, node: &Node) -> Result<Cell, ScenarioError> {
        read_cell(node)
    }

    fn read_check(
        &self,
        key: &str,
        node: &Node,
    ) -> Result<Option<Box<dyn RigCheck>>, ScenarioError> {
        if key == "printed" {
            self.need_uart(node)?;
        }
        Ok(ConsoleCheck::read(key, node)?.map(|check| Box::new(check) as _))
    }

    fn read_action(&self, _: &str, text: &Node) -> Result<String, ScenarioError> {
        self.need_uart(text)?;
        match &text.value {
            boardbench_config::Value::Text(text) => Ok(format!("type {text:?}")),
            _ => Err(text.error("expected text in quotes")),
        }
    }

    /// A person who plays by hand chooses the game in the menus.
    fn by_hand(&self, written: &mut Tables) -> Arc<dyn Rig> {
        written.shift_remove("game");
        Arc::new(self.clone())
    }

    fn debugged(&self, listener: TcpListener) -> Option<Arc<dyn Rig>> {
        Some(Arc::new(Self { program: self.program.debugged(listener)?, ..self.clone() }))
    }

    fn tuning(&self) -> TuningDefaults {
        let is_built_in = self.program.settings()["program"] == "classic";
        TuningDefaults {
            reported: &["display.flicker", "display.brightness"],
            goal: "display.latency.mean",
            variables: if is_built_in { TUNED } else { &[] },
            runs: 300,
            assumptions: ASSUMPTIONS,
        }
    }

    fn trace(&self) -> Option<&Path> {
        self.program.trace().map(|trace| trace.path.as_path())
    }

    fn inline_files(&self, file: &mut Tables) {
        if let Some(Value::Object(firmware)) = file.get_mut("firmware")
            && firmware.shift_remove("pin_map").is_some()
        {
            firmware.insert("pins".into(), self.program.settings()["pins"].take());
        }
    }

    fn shrink_hints(&self, _: &RunResult) -> ShrinkHints {
        shrinking::hints()
    }

    fn default_hold(&self) -> Duration {
        self.human.hold.duration()
    }

    fn settings(&self) -> Tables {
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

    fn used_files(&self) -> UsedFiles {
        self.program.used_files()
    }

    fn outside_programs(&self) -> Vec<String> {
        self.program.outside_program().into_iter().collect()
    }

    fn warnings(&self) -> Vec<String> {
        let has_decoder = self.program.wiring.connections.has_decoder();
        let unused =
            self.hardware.unused(&ConsoleSettings::of(self.preset), has_decoder).into_iter();
        let unused = unused.map(|key| {
            format!("hardware.{key} has no effect with this driver, row_driver and pin map")
        });
        self.program.warnings().into_iter().chain(unused).collect()
    }

    fn start(&self, seed: u64, control: Control) -> Box<dyn Bench> {
        Box::new(ConsoleBench::new(self, seed, control))
    }
}
