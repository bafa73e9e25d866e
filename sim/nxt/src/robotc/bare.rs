//! A ROBOTC program on a brick with three free motors, with no scenario.

use std::{ops::ControlFlow, time::Duration};

use boardbench_core::{Event, FunctionProfile, firmware::FirmwareError};
use boardbench_hal::{
    Instant,
    nxt::{Button, MotorPort},
};
use boardbench_robotc::{Program, Timing, Vm, Watch};

use super::{power_down::run_until_off, profile};
use crate::{BareWorld, Brick, Runner, Screen, World};

/// How to run a program on a bare brick.
#[derive(Clone)]
pub struct BareRun {
    /// Simulated time after which it is stopped (default 60 s).
    pub limit: Duration,
    /// Seeds `random` (default 1).
    pub seed: u64,
    /// The speed of the VM.
    pub timing: Timing,
    /// Keys of the brick to press, each for 200 ms, and when.
    pub presses: Vec<(Button, Instant)>,
}

/// Why a run on a bare brick stopped.
#[derive(Debug)]
pub enum BareEnd {
    /// The program ended.
    Ended,
    /// It was still running at the time limit, or the caller stopped it.
    Stopped,
    /// It raised this exception, or the brick switched itself off.
    Fault(FirmwareError),
}

/// The brick as a program left it.
#[derive(Debug)]
pub struct BareResult {
    /// Why the run stopped.
    pub end: BareEnd,
    /// When the run stopped.
    pub time: Instant,
    /// What the screen shows.
    pub screen: Screen,
    /// Degrees that motors A, B and C have turned.
    pub angles: [i32; 3],
    /// The time spent in each function.
    pub functions: Vec<FunctionProfile>,
}

impl Default for BareRun {
    fn default() -> Self {
        Self {
            limit: Duration::from_secs(60),
            seed: 1,
            timing: Timing::default(),
            presses: Vec::new(),
        }
    }
}

impl BareRun {
    /// Runs `program`, and calls `watch` with each event. The run stops early if `watch` breaks.
    pub fn run(
        &self,
        program: &Program,
        mut watch: impl FnMut(&Event) -> ControlFlow<()>,
    ) -> BareResult {
        let vm = Vm::new(program, &self.timing, &Watch::default(), self.seed);
        let world = BareWorld { presses: self.presses.clone(), ..BareWorld::default() };
        let probe = vm.probe();
        let start = |brick| (run_until_off(vm, brick, "`--power-down-delay 0`"), ());
        let (mut runner, ()) = Runner::new(Brick::new(world), Duration::ZERO, start);
        let limit = Instant::START + self.limit;
        let (mut flow, mut events) = (ControlFlow::Continue(()), Vec::new());
        while flow.is_continue() && runner.now() < limit && !runner.device().world.is_over() {
            runner.advance(limit);
            runner.device_mut().world.log.move_into(&mut events);
            flow = events.drain(..).try_for_each(|event| watch(&event));
        }
        let time = runner.now();
        let world = &mut runner.device_mut().world;
        BareResult {
            end: match world.ending.take() {
                None => BareEnd::Stopped,
                Some(Ok(())) => BareEnd::Ended,
                Some(Err(error)) => BareEnd::Fault(error),
            },
            time,
            screen: world.ports.screen().clone(),
            angles: MotorPort::ALL.map(|port| world.ports.encoder(port)),
            functions: profile(&probe),
        }
    }
}
