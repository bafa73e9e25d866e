//! What drives the console's pins in a scenario.

use std::{fmt::Display, sync::Arc, time::Duration};

use boardbench_firmware::console::{self as firmware, Settings};
use boardbench_rig::Stream;
use serde_json::json;

use super::{SimulatedConsole, pins::Driver, runner::Runner, trace::Trace};
use crate::{
    ScenarioError,
    document::{Files, Node},
    firmware::{Factory, boxed, factory},
};

const BUILT_IN: &str = "classic";

#[derive(Clone)]
pub(super) struct Program {
    code: Code,
    /// The built-in program's, which a user's own Rust firmware is given too.
    settings: Settings,
}

#[derive(Clone)]
enum Code {
    Classic,
    Trace(Arc<Trace>),
    Own(Factory<SimulatedConsole, Settings>),
}

impl Program {
    pub(super) fn read(table: &Node, files: Files) -> Result<Self, ScenarioError> {
        table.only(&[["program", "set"].as_slice(), &Trace::KEYS].concat())?;
        let set = table.section("set");
        let settings = set.read_over(&Settings::default())?;
        settings.check().map_err(|error| set.blame(error))?;
        if table.names_a_file("program")? {
            if !set.entries()?.is_empty() {
                return Err(set.error("a trace has no settings"));
            }
            return Ok(Self { code: Code::Trace(Arc::new(Trace::read(table, files)?)), settings });
        }
        table.get("program").map(|name| name.one_of("program", &[BUILT_IN])).transpose()?;
        match Trace::KEYS.iter().find_map(|key| table.get(key)) {
            Some(node) => Err(node.error("this is for a trace, and the program is a built-in one")),
            None => Ok(Self { code: Code::Classic, settings }),
        }
    }

    pub(super) fn replaced<F, E>(
        &self,
        firmware: impl Fn(SimulatedConsole, Settings) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + 'static,
        E: Display,
    {
        Self { code: Code::Own(factory(firmware)), settings: self.settings.clone() }
    }

    pub(super) fn trace(&self) -> Option<&Trace> {
        match &self.code {
            Code::Trace(trace) => Some(trace),
            _ => None,
        }
    }

    pub(super) fn settings(&self) -> serde_json::Value {
        match &self.code {
            Code::Classic => json!({ "program": BUILT_IN, "set": self.settings }),
            Code::Own(_) => json!({ "program": "own", "set": self.settings }),
            Code::Trace(trace) => trace.settings.clone(),
        }
    }

    pub(super) fn start(&self, pin_time: Duration, seed: u64) -> Box<dyn Driver> {
        let (settings, seed) = (self.settings.clone(), Stream::new(seed, "robot").seed());
        match &self.code {
            Code::Classic => Box::new(Runner::new(pin_time, |console| {
                boxed(async move { firmware::play(console, &settings, seed).await })
            })),
            Code::Own(own) => Box::new(Runner::new(pin_time, |console| own(console, settings))),
            Code::Trace(trace) => Box::new(trace.start()),
        }
    }
}
