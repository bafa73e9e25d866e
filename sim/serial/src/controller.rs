//! The keys of `[firmware]` that put a controller in the program's place.

use std::{
    path::{self, PathBuf},
    process::Command,
};

use boardbench_config::{Files, Form, Keys, Node, ScenarioError, UsedFiles, keys, of};
use boardbench_link::{Rig, Start};
use boardbench_units::{Time, within};
use serde_json::{Value, json};

use crate::{
    Library, LinkError, Peer, Pipes, PythonScript, Wire,
    executable::{command_line, on_path},
    lockstep::SharedPort,
};

const BAUD: u32 = 115_200;

/// Firmware that runs outside the simulator, in a child process or on a board with a serial port.
/// A Python script that is named as the `program` is such a process.
#[derive(Debug, Clone)]
pub struct ExternalController {
    transport: Transport,
    timeout: Time,
    /// The controller's keys, with defaults filled in.
    written: serde_json::Map<String, Value>,
}

#[derive(Debug, Clone)]
enum Transport {
    Process { program: PathBuf, arguments: Vec<String>, folder: PathBuf },
    Port { name: String, baud: u32 },
    Python(PythonScript),
}

impl ExternalController {
    /// The keys of `[firmware]` that describe a controller.
    pub const KEYS: Keys = keys! {
        /// A controller's program and its arguments, with no shell. Each run starts it, and talks
        /// on its standard input and output.
        command = of::<Vec<String>>(),
        /// Where the `command` runs. By default it is the folder of the file that gives it.
        folder = Form::path(),
        /// A controller's serial port, in place of a `command`. Runs take turns at it.
        port = of::<String>(),
        /// The speed of the `port`.
        baud = of::<u32>(),
        /// The real time that a controller has for an answer.
        timeout = of::<Time>(),
        /// Anything, for the controller to read.
        options = Form::Open,
    };

    /// Reads the `[firmware]` table. Returns `None` if it has no `command`, `port` or script.
    pub fn read(table: &Node, files: Files) -> Result<Option<Self>, ScenarioError> {
        let mut written = serde_json::Map::new();
        let is_script = PythonScript::is_named_in(table)?;
        if !is_script {
            table.refuse(&["args", "python"], "this is for a Python script in `program`")?;
        }
        let transport = match (table.get("command"), table.read_key::<String>("port")?) {
            (None, None) if is_script => {
                table.refuse(&["folder", "baud"], "this is for a `command` or a `port`")?;
                let why = "this is not for a Python script, whose constants `define` can change";
                table.refuse(&["set", "patch", "watch", "vm", "include"], why)?;
                Transport::Python(PythonScript::read(table, files, &mut written)?)
            }
            (None, None) => {
                let why = "this is for a controller, which `command` or `port` names";
                return table.refuse(&Self::KEYS.names(), why).map(|()| None);
            }
            (Some(command), _) => {
                table.refuse(
                    &["port", "baud"],
                    "a controller has a `command` or a `port`, and not both",
                )?;
                written.insert("command".into(), json!(command.read::<Vec<String>>()?));
                Transport::process(command, table.get("folder"))?
            }
            (None, Some(name)) => {
                table.refuse(&["folder"], "this is for a `command`")?;
                let baud = table.read_key("baud")?.unwrap_or(BAUD);
                within("baud", baud, 300.0..=12e6).map_err(|error| table.blame(error))?;
                written.extend([("port".into(), json!(name)), ("baud".into(), json!(baud))]);
                Transport::Port { name, baud }
            }
        };
        if table.names_a_file("program")? && !matches!(transport, Transport::Python(_)) {
            return Err(table
                .section("program")
                .error("a controller takes the program's place; name its file in `command`"));
        }
        let timeout = table.read_key("timeout")?.unwrap_or(Time(5.0));
        within("timeout", timeout, 0.1..=60.0).map_err(|error| table.blame(error))?;
        let options = table.section("options");
        options.entries()?;
        written.extend([("timeout".into(), json!(timeout)), ("options".into(), options.read()?)]);
        Ok(Some(Self { transport, timeout, written }))
    }

    /// Adds the controller's keys to a `[firmware]` table.
    pub fn added_to(&self, mut table: Value) -> Value {
        for (key, value) in &self.written {
            table[key] = value.clone();
        }
        table
    }

    /// The Python script, if the controller is one.
    pub fn script(&self) -> Option<&PythonScript> {
        let Transport::Python(script) = &self.transport else { return None };
        Some(script)
    }

    /// Whether it sends LEGO's telegrams in place of calls to the HAL.
    pub fn sends_telegrams(&self) -> bool {
        self.script().is_some_and(|script| script.library() == Library::NxtPython)
    }

    /// The command line or the port's name, for messages.
    pub fn description(&self) -> String {
        match &self.transport {
            Transport::Process { program, arguments, .. } => command_line(program, arguments),
            Transport::Port { name, .. } => format!("the controller on the serial port {name:?}"),
            Transport::Python(script) => script.description(),
        }
    }

    /// The files that the controller depends on: its program, and any arguments that name files.
    pub fn used_files(&self) -> UsedFiles {
        let Transport::Process { program, arguments, folder } = &self.transport else {
            return self.script().map(PythonScript::used_files).unwrap_or_default();
        };
        let named = arguments.iter().map(|argument| folder.join(argument));
        UsedFiles {
            files: [program.clone()]
                .into_iter()
                .chain(named.filter(|path| path.is_file()))
                .collect(),
            paths: vec![(["firmware", "folder"], folder.clone())],
            ..UsedFiles::default()
        }
    }

    /// Starts the process or opens the port. `settings` is sent to the controller if it asks.
    pub fn connect(&self, settings: &Value) -> Result<Peer, LinkError> {
        let wire: Box<dyn Wire> = match &self.transport {
            Transport::Process { program, arguments, folder } => {
                let mut command = Command::new(program);
                let pipes = Pipes::start(command.args(arguments).current_dir(folder));
                Box::new(pipes.map_err(|cause| LinkError::Start {
                    program: program.display().to_string(),
                    cause,
                })?)
            }
            Transport::Port { name, baud } => Box::new(SharedPort::open(name, *baud)?),
            Transport::Python(script) => Box::new(script.start()?),
        };
        Ok(Peer::new(wire, self.timeout, settings.to_string()))
    }

    /// Connects, and starts a run on a rig that has an NXT.
    pub fn connect_to_brick(&self, settings: &Value, seed: u64) -> Result<Peer, LinkError> {
        Ok(self.connect(settings)?.start(Start::new(seed, Rig::Gantry)))
    }
}

impl Transport {
    fn process(command: &Node, folder: Option<&Node>) -> Result<Self, ScenarioError> {
        let mut words = command.read::<Vec<String>>()?.into_iter();
        let name = words.next().ok_or_else(|| command.error("it needs at least a program"))?;
        let beside = command.origin.source.as_ref().map(|source| source.folder.clone());
        let folder = folder.map(Node::path).transpose()?.or(beside).unwrap_or_default();
        let folder = path::absolute(PathBuf::from(".").join(folder))
            .map_err(|error| command.error(error))?;
        let file =
            Some(folder.join(&name)).filter(|file| name.contains(['/', '\\']) && file.is_file());
        let Some(program) = file.or_else(|| on_path(&name)) else {
            let hint = match name.contains(' ') {
                true => "; give a list, such as [\"python3\", \"mine.py\"]".to_owned(),
                false if folder.join(&name).is_file() => {
                    format!("; for the file here, write ./{name}")
                }
                false => String::new(),
            };
            return Err(command.error(format!("there is no program `{name}`{hint}")));
        };
        Ok(Self::Process { program, arguments: words.collect(), folder })
    }
}
