//! The `[firmware]` table of a scenario whose program is a ROBOTC file.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use boardbench_config::{Files, Form, Keys, Node, ScenarioError, UsedFiles, keys, of};
use boardbench_core::firmware::Firmware;
use boardbench_hal::nxt::{SensorKind, SensorPort};
use boardbench_robotc::{Global, Program, Timing, Vm, Watch};
use boardbench_units::{Time, within};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    VmInspector,
    options::{Patch, compile_firmware, include_folders},
    power_down::run_until_off,
};
use crate::SimulatedBrick;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct VmSettings {
    /// The time that one opcode takes (assumed). No measurement on an NXT is known, so try 3 to 30
    /// us.
    opcode_time: Time,
    /// Opcodes in a task's turn (assumed from ROBOTC on the VEX). A busy task sees nothing during
    /// another task's turn.
    slice: u32,
    /// What a call that draws on the screen costs, in opcodes (assumed).
    display_opcodes: u32,
    /// How long the brick stays on with no `alive()` and no press of its own keys, until the
    /// program sets `nPowerDownDelayMinutes` (assumed from LEGO's firmware). With 0 it never
    /// switches itself off.
    power_down_delay: Time,
}

const WATCHED: Keys = keys! {
    /// The global that holds the X pin that the program believes it is at. With `y`, this gives the
    /// metric `position.error`.
    x = of::<String>(),
    /// The global that holds the Y pin that the program believes it is at.
    y = of::<String>(),
    /// The global that holds the column of the program's next move. With `aim_y`, a ball in another
    /// cell is a `misdrop`.
    aim_x = of::<String>(),
    /// The global that holds the row of the program's next move.
    aim_y = of::<String>(),
    /// The global that is non-zero once the game is over. This gives an end to a program that keeps
    /// running.
    game_over = of::<String>(),
    /// The global that is non-zero, or a string with the reason, once the program has given up.
    /// Ending would otherwise be an `early-end`.
    gave_up = of::<String>(),
};

/// A compiled ROBOTC program, with the settings of its virtual machine.
#[derive(Clone)]
pub struct RobotC {
    program: Program,
    include: Vec<PathBuf>,
    timing: Timing,
    watch: Watch,
    settings: serde_json::Value,
    /// How the user keeps the brick from switching itself off, for the message.
    stay_on: &'static str,
}

impl RobotC {
    /// The keys of `[firmware]` that only a ROBOTC program has.
    pub const KEYS: Keys = keys! {
        /// Macros to define before the first line, by name. Each wins over a `#define` in the file.
        define = Form::Open,
        /// More folders for `#include`, relative to the scenario. They are searched in order.
        include = Form::path().list(),
        /// Changes to the source, made in memory.
        patch = of::<Vec<Patch>>(),
        /// The globals that tell the referee what the program means. A name may be part of a
        /// struct or an array, such as `xAxis.at`.
        watch = Form::Table(WATCHED.fields()),
        /// The speed of the virtual machine, and its timer for switching the brick off.
        vm = of::<VmSettings>(),
    };

    /// Reads `[firmware]`, and compiles the program that it names.
    pub fn read(table: &Node, files: Files) -> Result<Self, ScenarioError> {
        Self::read_with_steps(table, files, &[])
    }

    /// A program with no scenario. `stay_on` is how the user keeps the brick from switching off.
    pub fn new(program: Program, timing: Timing, stay_on: &'static str) -> Self {
        let (include, watch) = (Vec::new(), Watch::default());
        Self { program, include, timing, watch, settings: json!({}), stay_on }
    }

    /// Like [`Self::read`], but also compiles a script's steps. Each has its place in the scenario,
    /// and its ROBOTC text.
    pub fn read_with_steps(
        table: &Node,
        files: Files,
        steps: &[(Node, String)],
    ) -> Result<Self, ScenarioError> {
        let program = compile_firmware(table, files, steps)?;
        let vm = VmSettings::read(&table.section("vm"))?;
        let mut settings: serde_json::Value = table.read()?;
        settings["program"] = json!(table.section("program").path()?.display().to_string());
        let include = include_folders(table)?;
        if table.get("include").is_some() {
            settings["include"] = include.iter().map(|path| path.display().to_string()).collect();
        }
        settings["vm"] = json!(vm);
        Ok(Self {
            watch: read_watch(&table.section("watch"), &program)?,
            timing: vm.timing(),
            stay_on: "`firmware.vm.power_down_delay = 0`",
            program,
            include,
            settings,
        })
    }

    /// The compiled program.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The program's files, and the folders that it includes from.
    pub fn used_files(&self) -> UsedFiles {
        let with_text = |path: &Path| Some((path.into(), self.program.source_text(path)?));
        UsedFiles {
            path_lists: vec![(["firmware", "include"], self.include.clone())],
            sources: self.program.files().filter_map(with_text).collect(),
            ..UsedFiles::of_program(self.program.files().map(PathBuf::from).collect())
        }
    }

    /// The compiler's warnings.
    pub fn warnings(&self) -> Vec<String> {
        self.program.warnings().iter().map(ToString::to_string).collect()
    }

    /// `[firmware]`, with every default filled in.
    pub fn settings(&self) -> serde_json::Value {
        self.settings.clone()
    }

    /// Starts the program. If it sets a sensor type that `check` rejects, it ends with that error.
    pub fn start<E: Display>(
        &self,
        brick: SimulatedBrick,
        seed: u64,
        check: impl Fn(SensorPort, SensorKind, &str) -> Result<(), E> + Send + Sync + 'static,
    ) -> (Firmware, VmInspector) {
        let mut vm = Vm::new(&self.program, &self.timing, &self.watch, seed);
        vm.check_sensor_types(check);
        let inspector = VmInspector::new(self.program.clone(), vm.probe());
        (run_until_off(vm, brick, self.stay_on), inspector)
    }
}

impl VmSettings {
    fn read(table: &Node) -> Result<Self, ScenarioError> {
        let timing = Timing::default();
        let defaults = Self {
            opcode_time: Time(timing.opcode.as_secs_f64()),
            slice: timing.slice,
            display_opcodes: timing.display_opcodes,
            power_down_delay: Time(timing.power_down_delay.unwrap_or_default().as_secs_f64()),
        };
        let settings = table.read_over(&defaults)?;
        within("opcode_time", settings.opcode_time, 1e-6..=1e-3)
            .and(within("slice", settings.slice, 1.0..=1e6))
            .and(within("display_opcodes", settings.display_opcodes, 1.0..=1e4))
            .and(within("power_down_delay", settings.power_down_delay, 0.0..=24.0 * 3600.0))
            .map_err(|error| table.blame(error))?;
        Ok(settings)
    }

    fn timing(&self) -> Timing {
        let mut timing = Timing::default();
        (timing.opcode, timing.slice) = (self.opcode_time.duration(), self.slice);
        timing.display_opcodes = self.display_opcodes;
        timing.power_down_delay =
            Some(self.power_down_delay.duration()).filter(|delay| !delay.is_zero());
        timing
    }
}

fn read_watch(table: &Node, program: &Program) -> Result<Watch, ScenarioError> {
    table.only(&WATCHED.names())?;
    let global = |key: &str| -> Result<Option<Global>, ScenarioError> {
        let Some(node) = table.get(key) else { return Ok(None) };
        let name: String = node.read()?;
        let global = program.global(&name).map_err(|why| node.error(why))?;
        if global.is_text() && key != "gave_up" {
            Err(node.error("expected a number, and this is a string"))
        } else {
            Ok(Some(global))
        }
    };
    let constant = |key: &str| {
        let node = table.section(key);
        let name: String = node.read().unwrap_or_default();
        node.error(format!("the program never changes `{name}`, so it tells the referee nothing"))
    };
    let flag = |key: &str| match global(key)? {
        Some(global) if !global.can_change() => Err(constant(key)),
        global => Ok(global),
    };
    // A program that moves along one axis changes only one of a pair.
    let pair = |x: &str, y: &str| match (global(x)?, global(y)?) {
        (Some(first), Some(second)) if !first.can_change() && !second.can_change() => {
            Err(constant(x))
        }
        (Some(x), Some(y)) => Ok(Some([x, y])),
        (None, None) => Ok(None),
        _ => Err(table.error(format!("`{x}` and `{y}` go together"))),
    };
    let mut watch = Watch::default();
    (watch.at, watch.aim) = (pair("x", "y")?, pair("aim_x", "aim_y")?);
    (watch.game_over, watch.gave_up) = (flag("game_over")?, flag("gave_up")?);
    Ok(watch)
}
