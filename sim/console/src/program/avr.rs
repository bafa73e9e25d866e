//! An AVR binary as the console's firmware. It runs in simavr, behind a bridge that speaks the
//! lockstep link, so that this crate links no C library.

use std::{
    env, fs,
    io::Read,
    path::PathBuf,
    process::Command,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use boardbench_config::{Files, Keys, Node, ScenarioError, keys, of};
use boardbench_serial::{LinkError, Peer, Pipes};
use boardbench_units::{Frequency, Time, within};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::pin_map::PinMap;
use crate::pins::{self, NAMES};

const BRIDGE: &str = include_str!("avr_bridge.c");
const ELF_START: &[u8] = b"\x7FELF";
/// In an ELF file's header: where the machine's number is, and that of the AVR.
const MACHINE: (usize, u8) = (18, 83);
const CLOCK: Frequency = Frequency(16e6);
const TIMEOUT: Time = Time(10.0);
/// Where each group of pins is, from bit 0, unless the map says otherwise.
const USUAL_PORTS: [(char, std::ops::Range<u8>); 4] =
    [('A', pins::RED), ('B', pins::GREEN), ('C', pins::ADDRESS), ('D', pins::BUTTONS)];

#[derive(Debug)]
pub(crate) struct Avr {
    pub path: PathBuf,
    pub map_path: Option<PathBuf>,
    bridge: Arc<TempDir>,
    arguments: Vec<String>,
    pub warnings: Vec<String>,
    pub settings: Value,
}

impl Avr {
    pub(crate) const KEYS: Keys = keys! {
        /// simavr's name for an AVR binary's chip (default `atmega16`).
        mcu = of::<String>(),
        /// That chip's clock, which an ELF file does not say (default 16 MHz, with a warning).
        clock = of::<Frequency>(),
    };

    /// By its content, since avr-gcc's output has many names.
    pub(crate) fn is_one(program: &Node) -> Result<bool, ScenarioError> {
        let path = program.path()?;
        let has_ending = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("elf"));
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("hex")) {
            return Err(program.error("give the .elf file that this was made from"));
        }
        Ok(has_ending || path.is_file() && header(program)?.starts_with(ELF_START))
    }

    pub(crate) fn read(table: &Node, files: Files) -> Result<Self, ScenarioError> {
        let mcu = table.read_key::<String>("mcu")?.unwrap_or("atmega16".into()).to_lowercase();
        let clock = table.read_key("clock")?;
        let warning = "firmware.clock is not given, so the AVR runs at 16 MHz".to_owned();
        let warnings = Vec::from_iter(clock.is_none().then_some(warning));
        let clock = clock.unwrap_or(CLOCK);
        within("clock", clock, 1e5..=32e6).map_err(|error| table.blame(error))?;
        let program = table.section("program");
        let (path, header) = (program.path()?, header(&program)?);
        if !header.starts_with(ELF_START) || header.get(MACHINE.0) != Some(&MACHINE.1) {
            return Err(program.error(format!("{} is no ELF file for an AVR", path.display())));
        }
        let wires = wires(&PinMap::table(table, files)?)?;

        let name = path.display().to_string();
        let pins = serde_json::Map::from_iter(
            NAMES.map(String::from).into_iter().zip(wires.clone().map(Value::from)),
        );
        let avr = Self {
            settings: json!({ "program": name, "mcu": mcu, "clock": clock, "pins": pins }),
            arguments: [name, mcu, clock.0.round().to_string()].into_iter().chain(wires).collect(),
            bridge: bridge().map_err(|why| program.error(why))?,
            map_path: table.get("pin_map").map(Node::path).transpose()?,
            path,
            warnings,
        };
        // With no input, it only loads the program and checks the wiring.
        let tried = avr.command().output().map_err(|error| program.error(error))?;
        match String::from_utf8_lossy(&tried.stderr).trim().lines().last() {
            _ if tried.status.success() => Ok(avr),
            why => {
                Err(program
                    .error(format!("simavr cannot run it: {}", why.unwrap_or("it is damaged"))))
            }
        }
    }

    fn command(&self) -> Command {
        let mut command = Command::new(self.bridge.path().join("bridge"));
        command.args(&self.arguments);
        command
    }

    pub(crate) fn connect(&self) -> Result<Peer, LinkError> {
        let pipes = Pipes::start(&mut self.command());
        let pipes =
            pipes.map_err(|cause| LinkError::Start { program: "simavr".to_owned(), cause })?;
        Ok(Peer::new(Box::new(pipes), TIMEOUT, String::new()))
    }
}

fn header(program: &Node) -> Result<Vec<u8>, ScenarioError> {
    let (path, mut bytes) = (program.path()?, Vec::new());
    let read = fs::File::open(&path).and_then(|file| file.take(20).read_to_end(&mut bytes));
    read.map_err(|error| program.error(format!("cannot read {}: {error}", path.display())))?;
    Ok(bytes)
}

/// For each of the console's pins, the AVR's, such as `PA0`.
fn wires(table: &Node) -> Result<[String; NAMES.len()], ScenarioError> {
    let mut wires = NAMES.map(String::from);
    for (port, pins) in USUAL_PORTS {
        pins.enumerate().for_each(|(bit, pin)| wires[usize::from(pin)] = format!("P{port}{bit}"));
    }
    for (key, pins) in PinMap::keys(table)? {
        let Some(node) = table.get(key) else { continue };
        let mut given = Vec::new();
        for item in node.items() {
            let text = item.read::<String>()?.trim().to_uppercase().replace("PORT", "P");
            match *text.as_bytes() {
                [b'P', b'A'..=b'L'] => {
                    given.extend((0..pins.len()).map(|bit| format!("{text}{bit}")))
                }
                [b'P', b'A'..=b'L', b'0'..=b'7'] => given.push(text),
                _ => return Err(item.error("expected an AVR's pin or port, such as PA0 or PORTA")),
            }
        }
        if given.len() != pins.len() {
            return Err(node.error(format!("this is {} pins for {}", given.len(), pins.len())));
        }
        pins.zip(given).for_each(|(pin, wire)| wires[usize::from(pin)] = wire);
    }
    for (second, wire) in wires.iter().enumerate() {
        if let Some(first) = wires[..second].iter().position(|other| other == wire) {
            let [first, second] = [first, second].map(|pin| NAMES[pin]);
            return Err(table.error(format!(
                "{first} and {second} are both on {wire}; a pin that the map leaves out keeps its usual place"
            )));
        }
    }
    Ok(wires)
}

/// It is compiled once for all the scenarios that are in use.
fn bridge() -> Result<Arc<TempDir>, String> {
    static BUILT: Mutex<Weak<TempDir>> = Mutex::new(Weak::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(folder) = built.upgrade() {
        return Ok(folder);
    }
    let compile = || {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("bridge.c"), BRIDGE)?;
        let mut compiler = Command::new(env::var_os("CC").unwrap_or("cc".into()));
        compiler.args(["-O2", "-o", "bridge", "bridge.c", "-lsimavr"]).current_dir(&folder);
        compiler.output().map(|output| (Arc::new(folder), output))
    };
    let cause = match compile() {
        Ok((folder, output)) if output.status.success() => {
            *built = Arc::downgrade(&folder);
            return Ok(folder);
        }
        Ok((_, output)) => {
            String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned()
        }
        Err(error) => format!("cc: {error}"),
    };
    Err(format!(
        "an AVR binary needs a C compiler and simavr's library (Debian: gcc, libsimavr-dev); {cause}"
    ))
}
