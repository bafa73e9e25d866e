//! A scenario's firmware on a real brick, which has LEGO's firmware.

use std::{cell::RefCell, io, ops::ControlFlow, rc::Rc, time::Duration};

use super::{Latency, Port, greeting};
use crate::{
    Event, RunResult, Scenario, ScenarioError, Simulation,
    gantry::RealBench,
    nxt::protocol::{STOP_ALL, framed},
    recording::{Recorder, Recording},
};

/// The most from a break to the motors' stop.
const SLICE: Duration = Duration::from_millis(20);
const STOP_TRIES: usize = 2;

/// A brick that has answered. When this is dropped, for a panic too, its motors are stopped.
pub struct RealBrick {
    port: Rc<RefCell<Port>>,
    latency: Latency,
    needs_stopping: bool,
}

/// A run on a real brick.
pub struct Driven {
    /// A failure of the program or the line is its violation `firmware-fault`.
    pub run: RunResult,
    pub recording: Recording,
    /// An error if the brick did not confirm that its motors were stopped.
    pub stopped: io::Result<()>,
}

impl RealBrick {
    /// Refuses a scenario that no brick can run, before any is looked for.
    pub fn check(scenario: &Scenario) -> Result<(), ScenarioError> {
        scenario.gantry().map(drop)
    }

    /// Makes sure that a brick is there, stops its motors, keeps it awake, and times the line.
    pub fn greet(mut port: Port) -> io::Result<Self> {
        greeting::check_firmware(&mut port)?;
        port.send(&framed(&STOP_ALL))?;
        greeting::keep_alive(&mut port)?;
        let latency = Latency::measure(&mut port)?;
        Ok(Self { port: Rc::new(port.into()), latency, needs_stopping: true })
    }

    /// As it was measured.
    pub fn latency(&self) -> Latency {
        self.latency
    }

    /// Runs the scenario's firmware until it ends, the line fails, or `watch` breaks. That is called
    /// many times a second, with the latest events.
    pub fn drive(
        mut self,
        scenario: &Scenario,
        mut watch: impl FnMut(&[Event]) -> ControlFlow<()>,
    ) -> Result<Driven, ScenarioError> {
        let scenario = self.latency.simulated(scenario)?.on_a_real_machine();
        let seed = *scenario.seeds().range().start();
        let bench = Box::new(RealBench::new(scenario.gantry()?, seed, self.port.clone()));
        let mut recorder = Recorder::new(Simulation::on_bench(&scenario, seed, |_| bench));
        let mut seen = 0;
        loop {
            let events = recorder.recording().events();
            let flow = watch(&events[std::mem::replace(&mut seen, events.len())..]);
            let summary = recorder.recording().summary();
            if flow.is_break() || summary.is_over {
                let stopped = self.stop();
                let (run, recording) = recorder.finish();
                return Ok(Driven { run, recording, stopped });
            }
            recorder.advance_to(summary.end + SLICE);
        }
    }

    /// A reply shows that the order has left, which closing the port does not.
    fn stop(&mut self) -> io::Result<()> {
        self.needs_stopping = false;
        let mut port = self.port.try_borrow_mut().map_err(io::Error::other)?;
        for _ in 0..STOP_TRIES {
            port.send(&framed(&STOP_ALL))?;
            if greeting::versions(&mut port, 1)?.is_some() {
                return Ok(());
            }
        }
        Err(io::Error::other("the brick does not answer"))
    }
}

impl Drop for RealBrick {
    fn drop(&mut self) {
        if self.needs_stopping {
            self.stop().ok();
        }
    }
}
