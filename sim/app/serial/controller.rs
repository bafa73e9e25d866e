//! The `controller` command: the built-in firmware at the far end of the lockstep link.

use std::{
    io::{self, Read, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use boardbench_firmware::{console, gantry};
use boardbench_games::gomoku::AnyEngine;
use boardbench_harness::serial::Port;
use boardbench_link::{Device, LineError, Rig, Start};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::End;
use crate::{Status, print::note};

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
    end: End,
}

pub(crate) fn run(args: &Args) -> io::Result<Status> {
    let line = match args.end.open()? {
        Some((port, name)) => {
            note!("a controller is ready on {name}; Ctrl-C stops it");
            Line::Port { port, unread: Vec::new(), interrupted: super::interruption()? }
        }
        None => Line::Standard,
    };
    let mut device = Device::new(line);
    loop {
        match device.accept() {
            Ok(start) => play(&mut device, start).unwrap_or_else(|why| device.fail(why)),
            Err(LineError::Serial(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
                return Err(error);
            }
            Err(_) => return Ok(Status::AllHeld),
        }
    }
}

fn play(device: &mut Device<Line>, Start { seed, rig }: Start) -> serde_json::Result<()> {
    let table: Value =
        serde_json::from_str(device.settings(&mut vec![0; SETTINGS_BYTES]).unwrap_or_default())?;
    match (rig, table["program"].as_str()) {
        (Rig::Gantry, Some("fast")) => {
            let settings: gantry::fast::Settings = set(table)?;
            device.run_gantry(async |nxt| {
                gantry::fast::play(nxt, &settings, AnyEngine::new(settings.engine, seed)).await
            });
        }
        (Rig::Gantry, _) => {
            let settings: gantry::Settings = set(table)?;
            let engine = AnyEngine::new(settings.engine, seed);
            device.run_gantry(async |nxt| {
                gantry::play(nxt, &settings, settings.scan.clone(), engine).await
            });
        }
        _ => {
            let settings: console::Settings = set(table)?;
            device.run_console(async |pins| console::play(pins, &settings, seed).await.map(drop));
        }
    }
    Ok(())
}

fn set<T: DeserializeOwned>(mut table: Value) -> serde_json::Result<T> {
    serde_json::from_value(table["set"].take())
}

enum Line {
    Standard,
    Port { port: Port, unread: Vec<u8>, interrupted: Arc<AtomicBool> },
}

impl embedded_io::ErrorType for Line {
    type Error = io::Error;
}

impl embedded_io::Read for Line {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self::Port { port, unread, interrupted } = self else {
            return io::stdin().read(buffer);
        };
        while unread.is_empty() && !interrupted.load(Relaxed) {
            *unread = port.receive(Duration::from_millis(100))?;
        }
        let count = Read::read(&mut unread.as_slice(), buffer)?;
        unread.drain(..count);
        Ok(count)
    }
}

impl embedded_io::Write for Line {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Standard => io::stdout().write(bytes),
            Self::Port { port, .. } => port.send(bytes).map(|()| bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
