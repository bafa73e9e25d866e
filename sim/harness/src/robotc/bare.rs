//! A ROBOTC program on a brick with three free motors, with no scenario.

use std::{ops::ControlFlow, time::Duration};

use boardbench_hal::{
    Instant,
    nxt::{Button, Error, Reply, Request},
};
use boardbench_rig::nxt::{BareBrick, Brick, Screen};
use boardbench_robotc::{Program, Timing, Vm, Watch};

use super::{FunctionProfile, power_down::run_until_off, profile};
use crate::{
    Event,
    event::Log,
    nxt::{Runner, World},
};

/// How long a key is held.
const HOLD: Duration = Duration::from_millis(200);

/// How to run a program on a bare brick.
#[derive(Clone)]
#[non_exhaustive]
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
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum BareEnd {
    /// The program ended.
    Ended,
    /// It was still running at the time limit, or when the caller had seen enough.
    Stopped,
    /// It raised this exception, or the brick switched itself off.
    Fault(String),
}

/// The brick as a program left it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct BareResult {
    /// Why it stopped.
    pub end: BareEnd,
    /// When.
    pub time: Instant,
    /// What the screen shows.
    pub screen: Screen,
    /// Degrees that motors A, B and C have turned.
    pub angles: [i32; 3],
    /// Where the time went.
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
    /// Runs `program`, and shows `watch` each event until it breaks.
    pub fn run(
        &self,
        program: &Program,
        mut watch: impl FnMut(&Event) -> ControlFlow<()>,
    ) -> BareResult {
        let vm = Vm::new(program, &self.timing, &Watch::default(), self.seed);
        let desk = Desk {
            brick: BareBrick::default(),
            presses: self.presses.clone(),
            log: Log::default(),
            end: None,
        };
        let probe = vm.probe();
        let start = |brick| (run_until_off(vm, brick, "`--power-down-delay 0`"), ());
        let (mut runner, ()) = Runner::new(desk, Duration::ZERO, start);
        let limit = Instant::START + self.limit;
        let mut flow = ControlFlow::Continue(());
        while flow.is_continue() && runner.now() < limit && runner.world().end.is_none() {
            runner.advance(limit);
            flow = runner.world_mut().log.0.drain(..).try_for_each(|event| watch(&event));
        }
        let desk = runner.world();
        BareResult {
            end: desk.end.clone().unwrap_or(BareEnd::Stopped),
            time: runner.now(),
            screen: desk.brick.brick().screen().clone(),
            angles: desk.brick.angles(),
            functions: profile(&probe),
        }
    }
}

struct Desk {
    brick: BareBrick,
    presses: Vec<(Button, Instant)>,
    log: Log,
    end: Option<BareEnd>,
}

impl World for Desk {
    fn pass(&mut self, now: Instant) {
        let down = self.presses.iter().find(|&&(_, from)| (from..from + HOLD).contains(&now));
        self.brick.brick_mut().hold(down.map(|&(key, _)| key));
        self.brick.pass();
    }

    fn serve(&mut self, now: Instant, request: &Request<'_>) -> Result<Reply, Error> {
        let reply = self.brick.serve(now, request);
        self.brick.take_events().for_each(|event| self.log.add(now, event.into()));
        reply
    }

    fn brick_mut(&mut self) -> &mut Brick {
        self.brick.brick_mut()
    }

    fn program_ended(&mut self, _: Instant, result: Result<(), String>) {
        self.end = Some(result.map_or_else(BareEnd::Fault, |()| BareEnd::Ended));
    }

    fn has_news(&self) -> bool {
        self.end.is_some() || !self.log.0.is_empty()
    }
}
