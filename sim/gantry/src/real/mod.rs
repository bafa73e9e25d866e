//! A real gantry as a bench: its program runs here, on the wall clock, and nothing judges it.

mod brick;
mod mirror;

use std::{cell::RefCell, rc::Rc, time::Duration};

use boardbench_core::{Bench, Event, Input, Record, Refusal, Tape};
use boardbench_games::gomoku::AnyEngine;
use boardbench_hal::Instant;
use boardbench_hopper::HopperModel;
use boardbench_nxt::{Runner, Telemetry, VmInspector, on_host};
use boardbench_serial::Port;

pub use self::brick::{Driven, RealBrick, over_link};
use self::mirror::Mirror;
use crate::{
    machine::{Gantry, Layout},
    recording::GantryLayout,
    settings::GantryRig,
};

/// How far the program's clock may lag behind the wall clock. Beyond this it jumps ahead, and the
/// program does not run in the time that was skipped.
const LAG_MAX: Duration = Duration::from_millis(2);

pub(crate) struct RealBench {
    runner: Runner<Mirror>,
    inspector: VmInspector,
    layout: Layout,
}

impl RealBench {
    pub(crate) fn new(rig: &GantryRig, seed: u64, port: Rc<RefCell<Port>>) -> Self {
        let mut hardware = rig.hardware.clone();
        hardware.hopper.model = HopperModel::Statistical;
        let model = Gantry::new(&hardware, seed, Telemetry::None);
        let (layout, mirror) = (model.layout(), Mirror::new(rig, model.position(), port));
        let (runner, inspector) = Runner::new(mirror, rig.call_time(), |brick| {
            on_host(brick, true, |brick| rig.program.start(brick, seed, None::<AnyEngine>))
        });
        Self { runner, inspector, layout }
    }
}

impl Bench for RealBench {
    fn now(&self) -> Instant {
        self.runner.now()
    }

    fn advance(&mut self, until: Instant) {
        let wall = self.runner.device().wall_time();
        if wall - self.now() > LAG_MAX {
            self.runner.hold_until(wall);
        }
        self.runner.advance(until);
    }

    fn take_events(&mut self, events: &mut Vec<Event>) {
        self.runner.device_mut().log.move_into(events);
    }

    fn apply(&mut self, _: &Input) -> Result<(), Refusal> {
        Err(Refusal::NoAction)
    }

    fn is_over(&self) -> bool {
        self.runner.device().is_over
    }

    fn stop(&mut self) {
        let now = self.now();
        self.runner.device_mut().stop(now);
    }

    fn record(&self) -> Record {
        Record { functions: self.inspector.functions(), ..self.runner.device().record(self.now()) }
    }

    fn inspect(&self) -> &dyn std::any::Any {
        &self.inspector
    }

    fn start_recording(&mut self) -> Box<dyn boardbench_core::Layout> {
        Box::new(GantryLayout {
            layout: self.layout.clone(),
            globals: self.inspector.start_recording(),
        })
    }

    fn sample(&mut self, tape: &mut Tape) {
        self.runner.device().sample(tape, self.now());
        self.inspector.sample(tape, self.now(), self.is_over());
    }
}
