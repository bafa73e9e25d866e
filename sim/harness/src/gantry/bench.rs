//! A gantry that is running, as the harness sees it.

use boardbench_hal::Instant;

use super::{GantryRig, scene::Scene};
use crate::{
    Event, Expectation, Input,
    nxt::Runner,
    record::Record,
    rig::{Bench, Control},
};

pub(super) struct GantryBench(Runner<Scene>);

impl GantryBench {
    pub(super) fn new(rig: &GantryRig, seed: u64, control: Control) -> Self {
        let call_time = rig.hardware.brick.call_time.duration();
        Self(Runner::new(Scene::new(rig, seed, control), call_time, |nxt| {
            rig.program.start(nxt, seed)
        }))
    }
}

impl Bench for GantryBench {
    fn now(&self) -> Instant {
        self.0.now()
    }

    fn advance(&mut self, until: Instant) {
        self.0.advance(until);
    }

    fn take_events(&mut self, events: &mut Vec<Event>) {
        std::mem::swap(events, &mut self.0.world_mut().referee.log.0);
    }

    fn apply(&mut self, input: &Input) -> Result<(), String> {
        let now = self.now();
        self.0.world_mut().apply(now, input)
    }

    fn is_humans_turn(&self) -> bool {
        self.0.world().referee.is_humans_turn()
    }

    fn is_decided(&self) -> bool {
        self.0.world().referee.is_decided()
    }

    fn is_over(&self) -> bool {
        self.0.world().is_over()
    }

    fn stop(&mut self) {
        let now = self.now();
        self.0.world_mut().stop(now);
    }

    fn record(&self) -> Record {
        self.0.world().referee.record(self.now())
    }

    fn unplayable_move(&self) -> Option<Expectation> {
        self.0.world().unplayable_move.clone()
    }

    fn board_text(&self) -> String {
        self.0.world().referee.stones().to_string()
    }
}
