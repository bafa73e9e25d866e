//! What drives the console's pins in a scenario.

mod avr;
mod chip;
mod linked;
mod pin_map;
mod runner;
mod trace;

use std::{fmt::Display, path::PathBuf, sync::Arc, time::Duration};

use boardbench_config::{Files, Form, Keys, Node, ScenarioError, keys};
use boardbench_core::firmware::{Factory, boxed, factory};
use boardbench_firmware::{console as firmware, console::Settings};
use boardbench_parts::Stream;
use boardbench_serial::ExternalController;
use serde_json::json;

pub use self::chip::{SimulatedConsole, SimulatedCpu, SimulatedInput, SimulatedOutput};
pub(crate) use self::{avr::Avr, pin_map::PinMap, trace::Trace};
use self::{linked::Linked, runner::Runner};
use crate::pins::Driver;

const BUILT_IN: &str = "classic";

#[derive(Clone)]
pub(crate) struct Program {
    code: Code,
    /// The built-in program's settings, which a user's own Rust firmware is given too.
    settings: Settings,
}

#[derive(Clone)]
enum Code {
    Classic,
    Trace(Arc<Trace>),
    Avr(Arc<Avr>),
    Controller(Arc<ExternalController>),
    Own(Factory<SimulatedConsole, Settings>),
}

impl Program {
    pub(crate) const KEYS: Keys = keys! {
        /// The built-in program, a VCD trace, or an AVR's ELF file.
        program = Form::name_or_path(&[BUILT_IN]),
        /// The built-in program's settings.
        set = Form::Table(Vec::new()),
    };

    pub(crate) fn read(table: &Node, files: Files) -> Result<Self, ScenarioError> {
        let known = [Self::KEYS, PinMap::KEYS, Trace::KEYS, Avr::KEYS, ExternalController::KEYS];
        table.only(&known.map(Keys::names).concat())?;
        let set = table.section("set");
        let settings = set.read_over(&Settings::default())?;
        settings.check().map_err(|error| set.blame(error))?;
        let refuse = |keys: Keys, why: &str| table.refuse(&keys.names(), why);
        let controller = ExternalController::read(table)?;
        let code = if !table.names_a_file("program")? {
            if let Some(name) = table.get("program") {
                name.one_of("program", &[BUILT_IN])?;
            }
            for keys in [PinMap::KEYS, Trace::KEYS] {
                refuse(keys, "this is for a trace, and the program is a built-in one")?;
            }
            refuse(Avr::KEYS, "this is for an AVR binary, and the program is a built-in one")?;
            controller.map_or(Code::Classic, |controller| Code::Controller(controller.into()))
        } else if Avr::is_elf(&table.section("program"))? {
            refuse(Trace::KEYS, "this is for a trace, and the program is an AVR binary")?;
            if !set.entries()?.is_empty() {
                return Err(set.error("an AVR binary has no settings"));
            }
            Code::Avr(Avr::read(table, files)?.into())
        } else {
            refuse(Avr::KEYS, "this is for an AVR binary, and the program is a trace")?;
            if !set.entries()?.is_empty() {
                return Err(set.error("a trace has no settings"));
            }
            Code::Trace(Trace::read(table, files)?.into())
        };
        Ok(Self { code, settings })
    }

    /// The files that the program needs, starting with the program itself.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let with_map = |path: &PathBuf, map: &Option<PathBuf>| {
            [path].into_iter().chain(map).cloned().collect()
        };
        match &self.code {
            Code::Trace(trace) => with_map(&trace.path, &trace.map_path),
            Code::Avr(avr) => with_map(&avr.path, &avr.map_path),
            Code::Controller(controller) => controller.files(),
            Code::Classic | Code::Own(_) => Vec::new(),
        }
    }

    pub(crate) fn outside_program(&self) -> Option<String> {
        match &self.code {
            Code::Controller(controller) => Some(controller.description()),
            Code::Avr(avr) => Some(format!("simavr, with {:?}", avr.path)),
            Code::Classic | Code::Trace(_) | Code::Own(_) => None,
        }
    }

    /// The key that gives the program's location, and that path.
    pub(crate) fn path(&self) -> Option<(&'static str, PathBuf)> {
        match &self.code {
            Code::Controller(controller) => Some(("folder", controller.folder()?)),
            _ => Some(("program", self.files().into_iter().next()?)),
        }
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        match &self.code {
            Code::Trace(trace) => trace.warnings.clone(),
            Code::Avr(avr) => avr.warnings.clone(),
            _ => Vec::new(),
        }
    }

    /// Whether its pins change only at whole multiples of `hardware.pin_time`.
    pub(crate) fn keeps_pin_time(&self) -> bool {
        matches!(self.code, Code::Classic | Code::Own(_))
    }

    pub(crate) fn replaced<F, E>(
        &self,
        firmware: impl Fn(SimulatedConsole, Settings) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + 'static,
        E: Display,
    {
        Self { code: Code::Own(factory(firmware)), settings: self.settings.clone() }
    }

    pub(crate) fn trace(&self) -> Option<&Trace> {
        match &self.code {
            Code::Trace(trace) => Some(trace),
            _ => None,
        }
    }

    pub(crate) fn settings(&self) -> serde_json::Value {
        match &self.code {
            Code::Classic => json!({ "program": BUILT_IN, "set": self.settings }),
            Code::Own(_) => json!({ "program": "own", "set": self.settings }),
            Code::Trace(trace) => trace.settings.clone(),
            Code::Avr(avr) => avr.settings.clone(),
            Code::Controller(controller) => {
                controller.added_to(json!({ "program": BUILT_IN, "set": self.settings }))
            }
        }
    }

    pub(crate) fn start(&self, pin_time: Duration, seed: u64) -> Box<dyn Driver> {
        let (settings, seed) = (self.settings.clone(), Stream::new(seed, "robot").seed());
        match &self.code {
            Code::Classic => Box::new(Runner::new(pin_time, |console| {
                boxed(async move { firmware::play(console, &settings, seed).await })
            })),
            Code::Own(own) => Box::new(Runner::new(pin_time, |console| own(console, settings))),
            Code::Trace(trace) => Box::new(trace.start()),
            Code::Avr(avr) => Box::new(Linked::new(avr.connect(), pin_time, seed)),
            Code::Controller(controller) => {
                Box::new(Linked::new(controller.connect(&self.settings()), pin_time, seed))
            }
        }
    }
}
