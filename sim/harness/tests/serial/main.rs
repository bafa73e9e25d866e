//! Either side of the HAL on a serial line. The lines here are pseudo-terminals.
#![cfg(unix)]

mod cable;
mod conformance;
mod fitting;
mod host;
mod lockstep;
mod telegrams;

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use boardbench_harness::{
    Event, RunResult, Scenario,
    serial::{Port, Uart, VirtualBrick},
};
use boardbench_link::{Device, Start};
use tempfile::TempDir;

const TICK: Duration = Duration::from_millis(1);

fn scenario(text: &str) -> Scenario {
    Scenario::parse(&format!("rig = 'gantry'\n{text}")).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn failure(run: &RunResult) -> &str {
    &run.violations.first().expect("it has failed").message
}

/// A thread that has a pseudo-terminal's other end, until this is stopped or dropped.
struct Peer<T> {
    path: String,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<T>>,
    _folder: TempDir,
}

impl<T: Send + 'static> Peer<T> {
    fn start(serve: impl FnOnce(Port, Arc<AtomicBool>) -> T + Send + 'static) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (path, stop) = (folder.path().join("line"), Arc::new(AtomicBool::new(false)));
        let (port, flag) = (Port::pty(&path).unwrap(), stop.clone());
        let thread = Some(thread::spawn(move || serve(port, flag)));
        Self { path: path.display().to_string(), stop, thread, _folder: folder }
    }

    fn open(&self) -> Port {
        Port::open(&self.path, 115_200).unwrap()
    }

    fn finish(mut self) -> T {
        self.stop.store(true, Relaxed);
        self.thread.take().unwrap().join().unwrap()
    }
}

impl<T> Drop for Peer<T> {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
    }
}

/// It ends with its events.
fn virtual_brick(text: &str) -> Peer<Vec<Event>> {
    let brick = VirtualBrick::unjudged(&scenario(text)).unwrap();
    Peer::start(move |mut port, stop| {
        let mut all = Vec::new();
        let (_, ending) = brick.serve(&mut port, |_, events| {
            all.extend_from_slice(events);
            if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(None) }
        });
        ending.map(|()| all).unwrap()
    })
}

fn controller(firmware: fn(&mut Device<Uart>, Start)) -> Peer<()> {
    Peer::start(move |port, stop| {
        let mut device = Device::new(Uart::new(port, stop));
        while let Ok(start) = device.accept() {
            firmware(&mut device, start);
        }
    })
}
