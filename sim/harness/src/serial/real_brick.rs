//! A scenario's firmware on a real brick, which has LEGO's firmware.

use std::{cell::RefCell, io, ops::ControlFlow, rc::Rc, time::Duration};

use boardbench_link::nxt::{Deframer, framed, kind, opcode, status};
use boardbench_units::Time;

use super::Port;
use crate::{
    Event, RunResult, Scenario, ScenarioError, Simulation,
    gantry::RealBench,
    nxt::{LinkSettings, STOP_ALL, TELEGRAM_PAUSE},
    recording::{Recorder, Recording},
    wall_clock,
};

const PINGS: usize = 20;
const GREETINGS: usize = 4;
/// Older firmware has neither the colour sensor nor a way to reset a tacho limit.
const OLDEST: [u8; 2] = [1, 28];
/// The most from a break to the motors' stop.
const SLICE: Duration = Duration::from_millis(20);

/// A brick that has answered. When this is dropped, for a panic too, its motors are stopped.
pub struct RealBrick {
    port: Rc<RefCell<Port>>,
    latency: Latency,
    needs_stopping: bool,
}

/// How quickly a brick answers, and what it said.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Latency {
    /// The mean.
    pub round_trip: Time,
    /// How far from it a round trip may be, as [`link.jitter`](Latency::simulated) has it.
    pub jitter: Time,
    /// The battery's volts.
    pub battery: f64,
}

impl Latency {
    /// The scenario with its firmware on a host, over a line like this.
    pub fn simulated(self, scenario: &Scenario) -> Result<Scenario, ScenarioError> {
        let link = LinkSettings { round_trip: self.round_trip, jitter: self.jitter };
        scenario.with_gantry(|rig| rig.over_link(link))
    }
}

impl RealBrick {
    /// Makes sure that a brick is there, stops its motors, and times the line.
    pub fn greet(mut port: Port) -> io::Result<Self> {
        let silence = || io::Error::other("no NXT answers there; is it switched on, and paired?");
        let mut tries =
            (0..GREETINGS).map(|_| ask(&mut port, [kind::SYSTEM, opcode::GET_VERSIONS]));
        match *tries.find_map(Result::transpose).ok_or_else(silence)?? {
            [_, _, minor, major] if [major, minor] >= OLDEST => {}
            [_, _, minor, major] => {
                let message =
                    format!("the brick has firmware {major}.{minor:02}, and needs 1.28 or later");
                return Err(io::Error::other(message));
            }
            _ => return Err(silence()),
        }
        port.send(&Vec::from_iter(framed(&STOP_ALL)))?;
        let (mut times, mut battery) = (Vec::new(), 0.0);
        for _ in 0..PINGS {
            let sent = wall_clock::now();
            let level = ask(&mut port, [kind::DIRECT, opcode::GET_BATTERY_LEVEL])?;
            let Some(&[low, high]) = level.as_deref() else {
                return Err(io::Error::other(
                    "the brick has stopped answering, or takes over 0.7 s to",
                ));
            };
            battery = f64::from(u16::from_le_bytes([low, high])) / 1000.0;
            times.push(sent.elapsed().as_secs_f64());
        }
        let mean = times.iter().sum::<f64>() / PINGS as f64;
        let variance =
            times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / (PINGS - 1) as f64;
        // The simulated line adds two even spreads, whose deviation is their reach over root six.
        let [round_trip, jitter] =
            [mean, (6.0 * variance).sqrt().min(mean)].map(|time| Time((time * 1e3).round() / 1e3));
        let latency = Latency { round_trip, jitter, battery };
        Ok(Self { port: Rc::new(port.into()), latency, needs_stopping: true })
    }

    /// As it was measured.
    pub fn latency(&self) -> Latency {
        self.latency
    }

    /// Runs the scenario's firmware until it ends, the line fails, or `watch` breaks. That is called
    /// many times a second, with the latest events. A failure is the violation `firmware-fault`.
    /// The last of the three is an error if the brick did not confirm that its motors were stopped.
    pub fn drive(
        mut self,
        scenario: &Scenario,
        mut watch: impl FnMut(&[Event]) -> ControlFlow<()>,
    ) -> Result<(RunResult, Recording, io::Result<()>), ScenarioError> {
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
                return Ok((run, recording, stopped));
            }
            recorder.advance_to(summary.end + SLICE);
        }
    }

    /// A reply shows that the order has left, which closing the port does not.
    fn stop(&mut self) -> io::Result<()> {
        self.needs_stopping = false;
        let mut port = self.port.try_borrow_mut().map_err(io::Error::other)?;
        for _ in 0..2 {
            port.send(&Vec::from_iter(framed(&STOP_ALL)))?;
            if ask(&mut port, [kind::SYSTEM, opcode::GET_VERSIONS])?.is_some() {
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

/// The reply after its status; none if there is no such reply in time.
fn ask(port: &mut Port, request: [u8; 2]) -> io::Result<Option<Vec<u8>>> {
    port.send(&Vec::from_iter(framed(&request)))?;
    let (deadline, mut deframer) =
        (wall_clock::now() + TELEGRAM_PAUSE * 7 / 5, Deframer::default());
    while let Some(left) = deadline.checked_duration_since(wall_clock::now()) {
        for telegram in port.receive(left)?.into_iter().filter_map(|byte| deframer.push(byte)?.ok())
        {
            if let Some(reply) = telegram.strip_prefix(&[kind::REPLY, request[1], status::OK]) {
                return Ok(Some(reply.into()));
            }
        }
    }
    Ok(None)
}
