//! An AVR binary as the console's firmware. It runs in simavr, behind a bridge that speaks the
//! lockstep link, so that this crate links no C library.

use std::{
    env, fs,
    io::{self, Read},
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
/// The offset of the machine type in an ELF header, and its value for an AVR.
const MACHINE: (usize, u8) = (18, 83);
const CLOCK: Frequency = Frequency(16e6);
const MCU: &str = "atmega16";
const TIMEOUT: Time = Time(10.0);
/// The port of each group of pins, from bit 0, unless the map says otherwise.
const DEFAULT_PORTS: [(char, std::ops::Range<u8>); 4] =
    [('A', pins::RED), ('B', pins::GREEN), ('C', pins::ADDRESS), ('D', pins::BUTTONS)];

const BRIDGE_NEEDS: &str =
    "an AVR binary needs a C compiler and simavr's library (Debian: gcc, libsimavr-dev)";

/// Why the bridge could not be built.
#[derive(Debug, thiserror::Error)]
enum BridgeError {
    #[error("{BRIDGE_NEEDS}; cc: {0}")]
    Start(#[from] io::Error),
    #[error("{BRIDGE_NEEDS}; {first_line}")]
    Compile { first_line: String },
}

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
        /// simavr's name for an AVR binary's chip.
        mcu = of::<String>() => MCU,
        /// That chip's clock, which an ELF file does not say. Leaving it out gives a warning.
        clock = of::<Frequency>() => CLOCK,
    };

    /// Whether the program is an ELF file. The content decides too, since avr-gcc's output can have
    /// any name.
    pub(crate) fn is_elf(program: &Node) -> Result<bool, ScenarioError> {
        let path = program.path()?;
        let has_ending = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("elf"));
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("hex")) {
            return Err(program.error("give the .elf file that this was made from"));
        }
        Ok(has_ending || path.is_file() && header(program)?.starts_with(ELF_START))
    }

    pub(crate) fn read(table: &Node, files: Files) -> Result<Self, ScenarioError> {
        let mcu = table.read_key::<String>("mcu")?.unwrap_or(MCU.into()).to_lowercase();
        let clock = table.read_key("clock")?;
        let warning =
            format!("firmware.clock is not given, so the AVR runs at {} MHz", CLOCK.0 / 1e6);
        let warnings = clock.is_none().then_some(warning).into_iter().collect();
        let clock = clock.unwrap_or(CLOCK);
        within("clock", clock, 1e5..=32e6).map_err(|error| table.blame(error))?;
        let program = table.section("program");
        let (path, header) = (program.path()?, header(&program)?);
        if !header.starts_with(ELF_START) || header.get(MACHINE.0) != Some(&MACHINE.1) {
            return Err(program.error(format!("{} is no ELF file for an AVR", path.display())));
        }
        let wires = wires(&PinMap::table(table, files)?)?;

        let name = path.display().to_string();
        let pins: serde_json::Map<_, _> =
            NAMES.map(String::from).into_iter().zip(wires.clone().map(Value::from)).collect();
        let avr = Self {
            settings: json!({ "program": name, "mcu": mcu, "clock": clock, "pins": pins }),
            arguments: [name, mcu, clock.0.round().to_string()].into_iter().chain(wires).collect(),
            bridge: bridge().map_err(|error| program.error(error))?,
            map_path: table.get("pin_map").map(Node::path).transpose()?,
            path,
            warnings,
        };
        // With no input, the bridge only loads the program and checks the wiring.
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

/// The AVR's pin, such as `PA0`, for each of the console's pins.
fn wires(table: &Node) -> Result<[String; NAMES.len()], ScenarioError> {
    let mut wires = NAMES.map(String::from);
    for (port, pins) in DEFAULT_PORTS {
        for (bit, pin) in pins.enumerate() {
            wires[usize::from(pin)] = format!("P{port}{bit}");
        }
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
        for (pin, wire) in pins.zip(given) {
            wires[usize::from(pin)] = wire;
        }
    }
    for (second, wire) in wires.iter().enumerate() {
        if let Some(first) = wires[..second].iter().position(|other| other == wire) {
            let [first, second] = [first, second].map(|pin| NAMES[pin]);
            return Err(table.error(format!(
                "{first} and {second} are both on {wire}; a pin that the map leaves out keeps its default place"
            )));
        }
    }
    Ok(wires)
}

/// Compiles the bridge and returns its folder, which all the scenarios in use share.
fn bridge() -> Result<Arc<TempDir>, BridgeError> {
    static BUILT: Mutex<Weak<TempDir>> = Mutex::new(Weak::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(folder) = built.upgrade() {
        return Ok(folder);
    }
    let folder = Arc::new(tempfile::tempdir()?);
    fs::write(folder.path().join("bridge.c"), BRIDGE)?;
    let output = Command::new(env::var_os("CC").unwrap_or("cc".into()))
        .args(["-O2", "-o", "bridge", "bridge.c", "-lsimavr"])
        .current_dir(folder.path())
        .output()?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        let first_line = errors.lines().next().unwrap_or_default().to_owned();
        return Err(BridgeError::Compile { first_line });
    }
    *built = Arc::downgrade(&folder);
    Ok(folder)
}
