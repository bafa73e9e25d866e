//! The commands that use a serial line, and what they share.

pub(crate) mod brick;
pub(crate) mod controller;
pub(crate) mod drive;
pub(crate) mod identify;
mod port_flags;
pub(crate) mod ports;

use std::path::Path;

use boardbench_core::{Event, Recording, Scenario, Seeds};
use boardbench_gantry::RealBrick;
use boardbench_serial::{BrickError, Port};

use self::port_flags::PortFlags;
use crate::{
    built_in,
    error::{Error, Result},
    output,
    print::{self, note},
};

/// The default baud rate. Bluetooth and pseudo-terminals ignore it.
const BAUD: u32 = 115_200;

/// Loads a gantry scenario, or the default gantry if there is no path.
pub(crate) fn load_gantry<'a>(
    path: Option<&Path>,
    changes: impl IntoIterator<Item = &'a String>,
    seed: Option<u64>,
) -> Result<Scenario> {
    let loader = built_in::loader(changes)?;
    let scenario = match path {
        Some(path) => loader.load(path)?,
        None => loader.parse("gantry", "rig = 'gantry'")?,
    };
    print::name_outside_programs(&scenario);
    let seeds = seed.map_or(scenario.seeds(), Seeds::one);
    Ok(scenario.with_seeds(seeds))
}

fn connect(device: &str) -> Result<RealBrick> {
    let brick = RealBrick::greet(Port::open(device, BAUD)?);
    let brick = brick.map_err(|source| Error::Brick { device: device.to_owned(), source })?;
    let latency = brick.latency();
    note!(
        "{device}: an NXT with {:.2} V; a round trip takes {:.0} ms, give or take {:.0}",
        latency.battery,
        latency.round_trip.0 * 1e3,
        latency.jitter.0 * 1e3,
    );
    Ok(brick)
}

fn warn_unless_stopped(stopped: &Result<(), BrickError>) {
    if let Err(cause) = stopped {
        note!("error: the motors may still be running, since {cause}");
    }
}

/// Prints events and ignores failures, because a closed output must not stop a machine in mid-move.
fn print_events<'a>(events: impl IntoIterator<Item = &'a Event>) {
    print::to_stdout(|out| events.into_iter().try_for_each(|event| writeln!(out, "{event}"))).ok();
}

/// Saves a recording under a new name. A run in real time cannot be repeated, so none is replaced.
fn save(folder: &Path, stem: &str, recording: &Recording) -> Result<()> {
    let name = |number| folder.join(format!("{stem}-{number}.{}", Recording::EXTENSION));
    let path = output::write_numbered(name, &recording.to_bytes())?;
    note!("recorded in {}", path.display());
    Ok(())
}
