//! The `controller` command: the built-in firmware at the far end of the lockstep link.

use std::io::{self, IsTerminal};

use boardbench_firmware::{console, gantry};
use boardbench_games::gomoku::AnyEngine;
use boardbench_link::{Device, LineError, Rig, Start};
use boardbench_serial::Uart;
use embedded_io::{Read, Write};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::PortFlags;
use crate::{
    commands::{Status, interruption::Interruption},
    error::{Error, Result},
    print::note,
};

const EXAMPLES: &str = "\
Examples:
  boardbench run my.toml --set firmware.command=boardbench,controller
  boardbench controller --pty /tmp/board    # and then, in another terminal:
  boardbench run my.toml --set firmware.port=/tmp/board";

const SETTINGS_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    line: PortFlags,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    if !args.line.is_given() {
        if io::stdin().is_terminal() {
            note!("waiting for a simulator on standard input; see --help, and Ctrl-C stops it");
        }
        return serve(Stdio);
    }
    let Interruption(stop) = Interruption::catch_with_hang_up()?;
    let (port, name) = args.line.open()?;
    note!("a controller is ready on {name}; Ctrl-C stops it");
    serve(Uart::new(port, stop))
}

fn serve(line: impl Read<Error = io::Error> + Write) -> Result<Status> {
    let mut device = Device::new(line);
    loop {
        match device.accept() {
            Ok(start) => play(&mut device, start).unwrap_or_else(|why| device.fail(why)),
            Err(LineError::Serial(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
                return Err(error.into());
            }
            Err(_) => return Ok(Status::Success),
        }
    }
}

fn play(device: &mut Device<impl Read + Write>, start: Start) -> Result<()> {
    let (Start { seed, rig, .. }, mut buffer) = (start, vec![0; SETTINGS_BYTES]);
    let too_long = Error::FirmwareSettingsTooLarge { limit_bytes: SETTINGS_BYTES };
    let table: Value = serde_json::from_str(device.settings(&mut buffer).ok_or(too_long)?)?;
    match (rig, table["program"].as_str()) {
        (Rig::Gantry, Some("fast")) => {
            let settings: gantry::fast::Settings = firmware_settings(table)?;
            device.run_gantry(async |nxt| {
                gantry::fast::play(nxt, &settings, AnyEngine::new(settings.engine, seed)).await
            });
        }
        (Rig::Gantry, _) => {
            let settings: gantry::Settings = firmware_settings(table)?;
            let engine = AnyEngine::new(settings.engine, seed);
            device.run_gantry(async |nxt| {
                gantry::play(nxt, &settings, settings.scan.clone(), engine).await
            });
        }
        _ => {
            let settings: console::Settings = firmware_settings(table)?;
            device.run_console(async |pins| console::play(pins, &settings, seed).await.map(drop));
        }
    }
    Ok(())
}

fn firmware_settings<T: DeserializeOwned>(mut table: Value) -> serde_json::Result<T> {
    serde_json::from_value(table["set"].take())
}

/// Standard input and output as a serial line.
struct Stdio;

impl embedded_io::ErrorType for Stdio {
    type Error = io::Error;
}

impl Read for Stdio {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        io::Read::read(&mut io::stdin(), buffer)
    }
}

impl Write for Stdio {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::Write::write(&mut io::stdout(), bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::Write::flush(&mut io::stdout())
    }
}
