//! A real gantry as a bench: its program runs here, on the wall clock, and nothing judges it.

mod mirror;

use std::{cell::RefCell, rc::Rc, time::Duration};

use boardbench_games::gomoku::AnyEngine;
use boardbench_hal::Instant;
use boardbench_rig::gantry::{Gantry, HopperModel, Layout};
use boardbench_robotc::Probe;

use self::mirror::Mirror;
use super::{GantryRig, insides::Insides};
use crate::{
    Event, Expectation, Input,
    nxt::Runner,
    record::Record,
    recording::{Stage, Tape},
    rig::Bench,
    serial::Port,
};

/// The most by which the program's clock may be behind. Beyond it, the program misses some turns.
const LAG_MAX: Duration = Duration::from_millis(2);

pub(crate) struct RealBench {
    runner: Runner<Mirror>,
    insides: Insides,
    layout: Layout,
}

impl RealBench {
    pub(crate) fn new(rig: &GantryRig, seed: u64, port: Rc<RefCell<Port>>) -> Self {
        let mut hardware = rig.hardware.clone();
        hardware.hopper.model = HopperModel::Statistical;
        let model = Gantry::new(&hardware, seed);
        let (layout, mirror) = (model.layout(), Mirror::new(rig, model.position(), port));
        let (runner, probe) = Runner::new(mirror, rig.call_time(), |brick| {
            brick.on_host(true, |brick| rig.program.start(brick, seed, None::<AnyEngine>))
        });
        Self { runner, insides: Insides::new(rig, probe), layout }
    }
}

impl Bench for RealBench {
    fn now(&self) -> Instant {
        self.runner.now()
    }

    fn advance(&mut self, until: Instant) {
        let wall = self.runner.world().wall_time();
        if wall - self.now() > LAG_MAX {
            self.runner.hold_until(wall);
        }
        self.runner.advance(until);
    }

    fn take_events(&mut self, events: &mut Vec<Event>) {
        std::mem::swap(events, &mut self.runner.world_mut().log.0);
    }

    fn apply(&mut self, _: &Input) -> Result<(), String> {
        Err("this machine is real".to_owned())
    }

    fn is_humans_turn(&self) -> bool {
        false
    }

    fn is_over(&self) -> bool {
        self.runner.world().is_over
    }

    fn stop(&mut self) {
        let now = self.now();
        self.runner.world_mut().stop(now);
    }

    fn record(&self) -> Record {
        self.runner.world().record(self.now())
    }

    fn probe(&self) -> Option<&Probe> {
        self.insides.probe.as_ref()
    }

    fn unplayable_move(&self) -> Option<Expectation> {
        None
    }

    fn board_text(&self) -> String {
        String::new()
    }

    fn stage(&mut self) -> Stage {
        Stage::Gantry { layout: self.layout.clone(), globals: self.insides.globals() }
    }

    fn sample(&mut self, tape: &mut Tape) {
        self.runner.world().sample(tape, self.now());
        self.insides.sample(tape, self.now(), self.is_over());
    }
}
