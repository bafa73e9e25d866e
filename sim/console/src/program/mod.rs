//! What drives the console's pins in a scenario.

mod avr;
mod chip;
mod linked;
mod runner;
mod trace;

use std::{fmt::Display, net::TcpListener, path::PathBuf, sync::Arc};

use boardbench_config::{Files, Form, Keys, Node, ScenarioError, UsedFiles, keys};
use boardbench_core::firmware::{Factory, boxed, factory};
use boardbench_firmware::{console as firmware, console::Settings};
use boardbench_parts::Stream;
use boardbench_serial::{ExternalController, Library, PythonScript};
use serde_json::{Value, json};

pub use self::chip::{SimulatedConsole, SimulatedCpu, SimulatedInput, SimulatedOutput};
pub(crate) use self::{avr::Avr, trace::Trace};
use self::{linked::Linked, runner::Runner};
use crate::{
    machine::ConsoleSettings,
    pins::{self, Driver},
    wiring::{self, PinMap, PortPin, Ports, Routed, Wire, Wiring},
};

const BUILT_IN: &str = "classic";

#[derive(Clone)]
pub(crate) struct Program {
    code: Code,
    /// The built-in firmware's settings, which a user's own Rust firmware is given too.
    settings: Settings,
    pub wiring: Wiring,
    /// The pin map as it was written, and its file.
    pins: Value,
    map_path: Option<PathBuf>,
    /// The outputs of a controller or of Rust firmware, unless they are the original board's.
    rewired: Option<Vec<Wire<PortPin>>>,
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
        /// The built-in firmware, a VCD trace, an AVR's ELF or Intel HEX file, or a Python script.
        program = Form::name_or_path(&[BUILT_IN]),
        /// The built-in firmware's settings.
        set = Form::Table(Vec::new()),
    };

    pub(crate) fn read(
        table: &Node,
        files: Files,
        hardware: &ConsoleSettings,
    ) -> Result<Self, ScenarioError> {
        let known = [
            Self::KEYS,
            wiring::KEYS,
            Trace::KEYS,
            Avr::KEYS,
            PythonScript::KEYS,
            ExternalController::KEYS,
        ];
        table.only(&known.map(Keys::names).concat())?;
        let set = table.section("set");
        let settings = set.read_over(&Settings::default())?;
        settings.check().map_err(|error| set.blame(error))?;
        let refuse = |keys: Keys, why: &str| table.refuse(&keys.names(), why);
        let controller = ExternalController::read(table, files)?;
        let script = controller.as_ref().and_then(ExternalController::script);
        match script.map(PythonScript::library) {
            None => refuse(PythonScript::KEYS, "this is for a Python script in `program`")?,
            Some(Library::Package) => {}
            Some(Library::NxtPython) => {
                let why = "a script for the console must import `boardbench`";
                return Err(table.section("program").error(why));
            }
        }
        let (pins, mut rewired) = (wiring::table(table, files)?, None);
        let (code, wiring) = if script.is_some() || !table.names_a_file("program")? {
            if let Some(name) = table.get("program").filter(|_| script.is_none()) {
                name.one_of("program", &[BUILT_IN])?;
            }
            refuse(Trace::KEYS, "this is for a trace, and the program is a built-in one")?;
            refuse(Avr::KEYS, "this is for an AVR binary, and the program is a built-in one")?;
            let PinMap { mut wires, wiring } =
                PinMap::read(&pins, &Ports::of_controller(), hardware)?;
            wires.retain(|wire| !pins::BUTTONS.contains(&wire.signal));
            let original =
                (0..pins::BUTTONS.start).map(|pin| Wire { signal: pin, pin, is_low: false });
            // A controller may set bits that the original board has no use for.
            rewired =
                (controller.is_some() || !wires.iter().copied().eq(original)).then_some(wires);
            (
                controller.map_or(Code::Classic, |controller| Code::Controller(controller.into())),
                wiring,
            )
        } else if Avr::is_at(&table.section("program").path()?) {
            refuse(Trace::KEYS, "this is for a trace, and the program is an AVR binary")?;
            if !set.entries()?.is_empty() {
                return Err(set.error("an AVR binary has no settings"));
            }
            let (avr, wiring) = Avr::read(table, &pins, hardware)?;
            (Code::Avr(avr.into()), wiring)
        } else {
            Avr::refuse_raw(&table.section("program"))?;
            refuse(Avr::KEYS, "this is for an AVR binary, and the program is a trace")?;
            if !set.entries()?.is_empty() {
                return Err(set.error("a trace has no settings"));
            }
            let (trace, wiring) = Trace::read(table, &pins, files, hardware)?;
            (Code::Trace(trace.into()), wiring)
        };
        let map_path = table.get("pin_map").map(Node::path).transpose()?;
        Ok(Self { code, settings, wiring, pins: pins.read()?, map_path, rewired })
    }

    fn file(&self) -> Option<&PathBuf> {
        match &self.code {
            Code::Trace(trace) => Some(&trace.path),
            Code::Avr(avr) => Some(&avr.path),
            _ => None,
        }
    }

    pub(crate) fn used_files(&self) -> UsedFiles {
        let mut used = match &self.code {
            Code::Controller(controller) => controller.used_files(),
            _ => UsedFiles::of_program(self.file().into_iter().cloned().collect()),
        };
        used.files.extend(self.map_path.clone());
        used
    }

    pub(crate) fn outside_program(&self) -> Option<String> {
        match &self.code {
            Code::Controller(controller) => Some(controller.description()),
            Code::Avr(avr) => Some(format!("simavr, with {:?}", avr.path)),
            Code::Classic | Code::Trace(_) | Code::Own(_) => None,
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

    pub(crate) fn has_uart(&self) -> bool {
        matches!(self.code, Code::Avr(_))
    }

    pub(crate) fn replaced<F, E>(
        &self,
        firmware: impl Fn(SimulatedConsole, Settings) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + 'static,
        E: Display,
    {
        Self { code: Code::Own(factory(firmware)), ..self.clone() }
    }

    /// Returns the program set up to wait for avr-gdb on this socket, if it is an AVR binary.
    pub(crate) fn debugged(&self, listener: TcpListener) -> Option<Self> {
        let Code::Avr(avr) = &self.code else { return None };
        let mut avr = Avr::clone(avr);
        avr.debugger = Some(listener.into());
        Some(Self { code: Code::Avr(avr.into()), ..self.clone() })
    }

    pub(crate) fn trace(&self) -> Option<&Trace> {
        match &self.code {
            Code::Trace(trace) => Some(trace),
            _ => None,
        }
    }

    pub(crate) fn settings(&self) -> Value {
        let mut settings = match &self.code {
            Code::Classic => json!({ "program": BUILT_IN, "set": self.settings }),
            Code::Own(_) => json!({ "program": "own", "set": self.settings }),
            Code::Trace(trace) => trace.settings.clone(),
            Code::Avr(avr) => avr.settings(),
            Code::Controller(controller) if controller.script().is_some() => {
                controller.added_to(json!({}))
            }
            Code::Controller(controller) => {
                controller.added_to(json!({ "program": BUILT_IN, "set": self.settings }))
            }
        };
        if self.file().is_some() || self.pins != json!({}) {
            settings["pins"] = self.pins.clone();
        }
        settings
    }

    pub(crate) fn start(&self, hardware: &ConsoleSettings, seed: u64) -> Box<dyn Driver> {
        let (settings, seed) = (self.settings.clone(), Stream::new(seed, "robot").seed());
        let pin_time = hardware.pin_time.duration();
        let program = match &self.code {
            Code::Classic => self.route(Runner::new(pin_time, |console| {
                boxed(async move { firmware::play(console, &settings, seed).await })
            })),
            Code::Own(own) => self.route(Runner::new(pin_time, |console| own(console, settings))),
            Code::Trace(trace) => Box::new(trace.start()),
            Code::Avr(avr) => avr.start(hardware, seed),
            Code::Controller(controller) => {
                self.route(Linked::new(controller.connect(&self.settings()), pin_time, seed))
            }
        };
        self.wiring.attach(program, hardware)
    }

    fn route(&self, program: impl Driver + 'static) -> Box<dyn Driver> {
        match self.rewired.clone() {
            Some(wires) => Box::new(Routed { program, wires }),
            None => Box::new(program),
        }
    }
}
