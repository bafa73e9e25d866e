//! The commands that use a serial line, and what they share.

pub(crate) mod brick;
pub(crate) mod controller;
pub(crate) mod drive;
mod end;
pub(crate) mod identify;
pub(crate) mod ports;

use std::{io, path::Path};

use boardbench_core::{Event, Recording, Scenario, Seeds};
use boardbench_gantry::RealBrick;
use boardbench_serial::{BrickError, Port};

use self::end::End;
use crate::{
    built_in, output,
    print::{self, note},
    report,
};

/// Bluetooth and pseudo-terminals ignore it.
const BAUD: u32 = 115_200;

/// With no path, the usual gantry.
pub(crate) fn gantry<'a>(
    path: Option<&Path>,
    changes: impl IntoIterator<Item = &'a String>,
    seed: Option<u64>,
) -> io::Result<Scenario> {
    let scenario = built_in::loader(changes).and_then(|loader| match path {
        Some(path) => loader.load(path),
        None => loader.parse("gantry", "rig = 'gantry'"),
    });
    let scenario = scenario.map_err(io::Error::other)?;
    report::name_outside_programs(&scenario);
    let seeds = seed.map_or(scenario.seeds(), Seeds::one);
    Ok(scenario.with_seeds(seeds))
}

fn greet(device: &str) -> io::Result<RealBrick> {
    let brick = RealBrick::greet(Port::open(device, BAUD)?);
    let brick = brick.map_err(|error| io::Error::other(format!("{device}: {error}")))?;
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

/// A closed output must not stop a machine in mid-move.
fn print<'a>(events: impl IntoIterator<Item = &'a Event>) {
    print::to_stdout(|out| events.into_iter().try_for_each(|event| writeln!(out, "{event}"))).ok();
}

/// Such a run cannot be repeated, so no earlier recording is replaced.
fn save(folder: &Path, stem: &str, recording: &Recording) -> io::Result<()> {
    let name = |number| folder.join(format!("{stem}-{number}.{}", Recording::EXTENSION));
    let path = output::write_numbered(name, &recording.to_bytes())?;
    note!("recorded in {}", path.display());
    Ok(())
}
