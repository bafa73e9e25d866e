//! An AVR binary as the console's firmware. It runs in simavr, behind a bridge.

mod bridge;
mod image;
mod link;
mod mcu;
mod running;
mod source;

use std::{
    io,
    net::TcpListener,
    path::{Path, PathBuf},
    process::Stdio,
    sync::Arc,
};

use boardbench_config::{Keys, Node, ScenarioError, keys, of};
use boardbench_units::{Frequency, within};
use serde_json::{Value, json};

use self::{
    bridge::Bridge,
    image::Image,
    link::{Link, LinkError},
    mcu::Mcu,
    running::Running,
};
use crate::{
    machine::ConsoleSettings,
    pins::{Driver, NAMES},
    wiring::{self, PinMap, PortPin, Wire, Wiring},
};

const CLOCK: Frequency = Frequency(16e6);
const MCU: &str = "atmega16";
const NO_PIN: PortPin = 0xFF;

#[derive(Debug, Clone)]
pub(crate) struct Avr {
    pub path: PathBuf,
    bridge: Arc<Bridge>,
    image: Arc<Image>,
    mcu: Mcu,
    clock: Frequency,
    wires: Vec<Wire<PortPin>>,
    /// The socket on which a run waits for avr-gdb.
    pub debugger: Option<Arc<TcpListener>>,
    pub warnings: Vec<String>,
}

impl Avr {
    pub(crate) const KEYS: Keys = keys! {
        /// An AVR binary's chip, or `uno`, `nano` or `mega`. An ELF file names its own.
        mcu = of::<String>() => MCU,
        /// That chip's clock, which the binary does not say. Leaving it out gives a warning.
        clock = of::<Frequency>() => CLOCK,
    };

    pub(crate) fn is_at(path: &Path) -> bool {
        Image::is_at(path)
    }

    /// Refuses source code or a raw image of the flash, which would otherwise be taken for a trace.
    pub(crate) fn refuse_raw(program: &Node) -> Result<(), ScenarioError> {
        let path = program.path()?;
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let problem = match ending.to_str() {
            Some("bin") => {
                "is a raw binary; give the program's ELF or Intel HEX file, or a VCD trace"
            }
            Some("c" | "cpp" | "ino") => {
                "is source code; compile it with avr-gcc or the Arduino IDE, and give the ELF file"
            }
            _ => return Ok(()),
        };
        Err(program.error(format!("{} {problem}", path.display())))
    }

    /// Reads `[firmware]`, whose pin map is `pins`.
    pub(crate) fn read(
        table: &Node,
        pins: &Node,
        hardware: &ConsoleSettings,
    ) -> Result<(Self, Wiring), ScenarioError> {
        let mut warnings = Vec::new();
        let clock = table.read_key("clock")?.unwrap_or_else(|| {
            warnings.push(format!(
                "firmware.clock is not given, so the AVR runs at {} MHz",
                CLOCK.0 / 1e6
            ));
            CLOCK
        });
        within("clock", clock, 1e5..=32e6).map_err(|error| table.blame(error))?;
        let program = table.section("program");
        let path = program.path()?;
        let image = Image::read(&path)
            .map_err(|error| program.error(format!("{} {error}", path.display())))?;

        let stated = table.read_key::<String>("mcu")?.map(|name| Mcu::named(&name));
        let mcu = match (stated, image.mcu.as_deref().map(Mcu::named)) {
            // A chip that simavr lacks may need a similar one to stand in for it.
            (Some(stated), Some(built))
                if stated.core() != built.core() && built.bus_pins().is_some() =>
            {
                return Err(table
                    .section("mcu")
                    .error(format!("the program is built for the {}", built.0)));
            }
            (Some(mcu), _) | (None, Some(mcu)) => mcu,
            (None, None) => {
                warnings.push(format!(
                    "firmware.mcu is not given and the file names no chip, so it runs on an {MCU}"
                ));
                Mcu::named(MCU)
            }
        };
        let bridge = Bridge::build().map_err(|error| program.error(error))?;
        let (_, ports) = Link::start(bridge.command(&mcu.core()).stderr(Stdio::null()))
            .map_err(|error| table.get("mcu").unwrap_or(&program).error(error))?;
        let PinMap { wires, wiring } = PinMap::read(pins, &mcu.ports(ports), hardware)?;

        let mut avr =
            Self { path, bridge, image: image.into(), mcu, clock, wires, debugger: None, warnings };
        let link = avr.connect(hardware, 0).map_err(|error| program.error(error))?;
        let program = wiring.attach(Box::new(Running::new(Ok(link), avr.image.clone())), hardware);
        if wiring.connections.has_decoder() {
            wiring::check_address(program, pins)?;
        } else {
            avr.warnings.extend(wiring::check_rows(program));
        }
        Ok((avr, wiring))
    }

    pub(crate) fn settings(&self) -> Value {
        json!({ "program": self.path.display().to_string(), "mcu": self.mcu.0, "clock": self.clock })
    }

    pub(crate) fn start(&self, hardware: &ConsoleSettings, seed: u64) -> Box<dyn Driver> {
        Box::new(Running::new(self.connect(hardware, seed), self.image.clone()))
    }

    fn connect(&self, hardware: &ConsoleSettings, seed: u64) -> Result<Link, LinkError> {
        let (socket, gdb_port) = match &self.debugger {
            Some(listener) => (as_stdio(listener)?, listener.local_addr()?.port()),
            None => (Stdio::null(), 0),
        };
        let (mut link, _) = Link::start(self.bridge.command(&self.mcu.core()).stderr(socket))?;
        let (image, mut pins, mut active_low) = (&self.image, [NO_PIN; NAMES.len()], 0);
        for wire in &self.wires {
            pins[usize::from(wire.signal)] = wire.pin;
            active_low |= u64::from(wire.is_low) << wire.signal;
        }
        // These are the fields of `struct setup`.
        let mut setup = vec![
            self.clock.0.round() as u64,
            seed,
            image.flash.len() as u64,
            image.eeprom.len() as u64,
            image.data_end.into(),
            image.heap_pointer.into(),
            hardware.pull_resistors.into(),
            hardware.ht16k33.address.into(),
            gdb_port.into(),
        ];
        setup.extend(self.mcu.bus_pins().unwrap_or([NO_PIN; 4]).map(u64::from));
        setup.push(active_low);
        setup.extend(pins.map(u64::from));
        link.set_up(&setup, &[image.flash.as_slice(), &image.eeprom].concat())?;
        Ok(link)
    }
}

#[cfg(unix)]
fn as_stdio(listener: &TcpListener) -> io::Result<Stdio> {
    Ok(std::os::fd::OwnedFd::from(listener.try_clone()?).into())
}

#[cfg(not(unix))]
fn as_stdio(_: &TcpListener) -> io::Result<Stdio> {
    Err(io::ErrorKind::Unsupported.into())
}
