//! The firmware that a bare brick's scenario runs.

use std::{convert::Infallible, sync::Arc, time::Duration};

use boardbench_config::{Files, Form, Keys, Node, ScenarioError, UsedFiles, keys};
use boardbench_emulator::Emulation;
use boardbench_nxt::{
    BareWorld, Brick, BrickSettings, ClientController, Controller, LinkSettings, LinkedBrick,
    Locator, RobotC, Runner, ScriptController, SimulatedBrick, VmInspector, start_controller,
};
use boardbench_serial::{ExternalController, PythonScript};
use serde_json::{Value, json};

use crate::steps::Actions;

/// The key of a ROBOTC program that means nothing without a game.
pub(crate) const WATCH: &str = "watch";
/// The keys of a controller that a Python script has too.
pub(crate) const CONTROLLER_KEYS: [&str; 2] = ["timeout", "options"];
const CLIENT: &str = "client";

#[derive(Clone)]
pub(crate) enum Program {
    RobotC(Box<RobotC>),
    Python(Arc<ExternalController>),
    Emulated(Box<Emulation>),
    /// The client at the other end of the brick's serial line.
    Client,
}

/// A program that is running, and what can be seen inside it.
pub(crate) struct Running {
    pub controller: Box<dyn Controller<BareWorld>>,
    pub inspector: VmInspector,
    pub locator: Locator,
}

impl Program {
    pub(crate) const KEYS: Keys = keys! {
        /// The ROBOTC file, the Python script, or the .nxc or .rxe file; or `client`, for a brick
        /// that `boardbench brick` serves. It must be given, unless an `image` runs alone.
        program = Form::name_or_path(&[CLIENT]),
        /// Other initial values for a ROBOTC program's globals, constants and macros, by name.
        set = Form::Open,
    };

    /// Reads `[firmware]`, and the steps that depend on it.
    pub(crate) fn read(root: &Node, files: Files) -> Result<(Self, Actions), ScenarioError> {
        let table = root.section("firmware");
        let mut keys = [Self::KEYS, RobotC::KEYS, PythonScript::KEYS, Emulation::KEYS]
            .map(Keys::names)
            .concat();
        keys.retain(|&key| key != WATCH);
        table.only(&[&keys[..], &CONTROLLER_KEYS].concat())?;
        if Emulation::is_named_in(&table)? {
            return Ok((
                Self::Emulated(Emulation::read(root, files)?.into()),
                Actions::read(root, None)?.0,
            ));
        }
        let Some(name) = table.get("program") else {
            return Err(root.error(
                "a brick needs a ROBOTC, NXC or Python file, as in firmware.program = \
                 \"robot.c\"; or serve it to a client with `boardbench brick --bare`",
            ));
        };
        let program = if let Some(script) = ExternalController::read(&table, files)? {
            Self::Python(script.into())
        } else if table.names_a_file("program")? {
            let mut robotc = RobotC::read(&table, files)?;
            let (actions, steps) = Actions::read(root, Some(robotc.program()))?;
            if !steps.is_empty() {
                robotc = RobotC::read_with_steps(&table, files, &steps)?;
            }
            return Ok((Self::RobotC(robotc.into()), actions));
        } else {
            name.one_of("program", &[CLIENT])?;
            Self::Client
        };
        Ok((program, Actions::read(root, None)?.0))
    }

    /// The line that it has unless the scenario gives one. None if it runs on the brick itself.
    pub(crate) fn default_link(&self) -> Option<LinkSettings> {
        match self {
            Self::Python(script) if script.sends_telegrams() => Some(LinkSettings::USB),
            Self::Client => Some(LinkSettings::INSTANT),
            Self::RobotC(_) | Self::Python(_) | Self::Emulated(_) => None,
        }
    }

    pub(crate) fn robotc(&self) -> Option<&boardbench_robotc::Program> {
        let Self::RobotC(robotc) = self else { return None };
        Some(robotc.program())
    }

    pub(crate) fn emulation(&self) -> Option<&Emulation> {
        let Self::Emulated(emulation) = self else { return None };
        Some(emulation)
    }

    pub(crate) fn controller(&self) -> Option<&ExternalController> {
        let Self::Python(controller) = self else { return None };
        Some(controller)
    }

    pub(crate) fn settings(&self) -> Value {
        match self {
            Self::RobotC(robotc) => robotc.settings(),
            Self::Python(script) => script.added_to(json!({})),
            Self::Emulated(emulation) => emulation.settings(),
            Self::Client => json!({ "program": CLIENT }),
        }
    }

    pub(crate) fn used_files(&self) -> UsedFiles {
        match self {
            Self::RobotC(robotc) => robotc.used_files(),
            Self::Python(script) => script.used_files(),
            Self::Emulated(emulation) => emulation.used_files(),
            Self::Client => UsedFiles::default(),
        }
    }

    pub(crate) fn start(&self, link: Option<LinkSettings>, seed: u64) -> Running {
        let (world, link) = (BareWorld::default(), link.unwrap_or(LinkSettings::INSTANT));
        let controller: Box<dyn Controller<BareWorld>> = match self {
            Self::RobotC(robotc) => return Running::robotc(robotc, seed),
            Self::Python(script) if script.sends_telegrams() => {
                Box::new(ScriptController::new(world, script, link, seed, |_, _| Ok(())))
            }
            Self::Python(script) => {
                let call_time = BrickSettings::default().call_time.duration();
                let start =
                    |brick| (start_controller(brick, script.clone(), self.settings(), seed), ());
                Box::new(Runner::new(Brick::new(world), call_time, start).0)
            }
            Self::Emulated(emulation) => Box::new(emulation.start(world)),
            Self::Client => Box::new(ClientController::new(LinkedBrick::new(world, link, seed))),
        };
        Running { controller, inspector: VmInspector::default(), locator: Locator::default() }
    }
}

impl Running {
    pub(crate) fn robotc(robotc: &RobotC, seed: u64) -> Self {
        let start = |brick: SimulatedBrick| {
            let (firmware, inspector) =
                robotc.start(brick.clone(), seed, |_, _, _| Ok::<_, Infallible>(()));
            (firmware, (Locator::new(&brick, &inspector), inspector))
        };
        let (runner, (locator, inspector)) =
            Runner::new(Brick::new(BareWorld::default()), Duration::ZERO, start);
        Self { controller: Box::new(runner), inspector, locator }
    }
}
