//! A gantry that is running, as the harness sees it.

use boardbench_hal::Instant;
use boardbench_robotc::Probe;

use super::{GantryRig, insides::Insides, scene::Scene};
use crate::{
    Event, Expectation, Fault, Input,
    nxt::{Runner, World},
    record::Record,
    recording::{self, GantryView, Stage, Tape},
    rig::{Bench, Control},
    scenario::Incident,
};

pub(super) struct GantryBench {
    runner: Runner<Scene>,
    insides: Insides,
}

impl GantryBench {
    pub(super) fn new(rig: &GantryRig, seed: u64, control: Control) -> Self {
        let scene = Scene::new(rig, seed, control);
        let replayed =
            rig.game.replay.as_ref().map(|replay| replay.engine(scene.replay_stop.clone()));
        let start = |brick| rig.program.start(brick, seed, replayed);
        let (runner, probe) = Runner::new(scene, rig.call_time(), |brick| match rig.link {
            Some(_) if !rig.program.is_a_clients() => brick.on_host(false, start),
            _ => start(brick),
        });
        Self { runner, insides: Insides::new(rig, probe) }
    }
}

impl Bench for GantryBench {
    fn now(&self) -> Instant {
        self.runner.now()
    }

    fn advance(&mut self, until: Instant) {
        self.runner.advance(until);
    }

    fn take_events(&mut self, events: &mut Vec<Event>) {
        std::mem::swap(events, &mut self.runner.world_mut().referee.log.0);
    }

    fn apply(&mut self, input: &Input) -> Result<(), String> {
        let now = self.now();
        self.runner.world_mut().apply(now, input)
    }

    fn talk(&mut self, bytes: &[u8]) -> Vec<u8> {
        let now = self.now();
        self.runner.world_mut().talk(now, bytes).unwrap_or_default()
    }

    fn is_humans_turn(&self) -> bool {
        self.runner.world().referee.is_humans_turn()
    }

    fn is_over(&self) -> bool {
        self.runner.world().is_over()
    }

    fn stop(&mut self) {
        let now = self.now();
        self.runner.world_mut().stop(now);
    }

    fn finish_turn(&mut self) {
        let now = self.now();
        self.runner.world_mut().finish_turn(now);
    }

    fn record(&self) -> Record {
        self.runner.world().record(self.now())
    }

    fn probe(&self) -> Option<&Probe> {
        self.insides.probe.as_ref()
    }

    fn unplayable_move(&self) -> Option<Expectation> {
        self.runner.world().unplayable_move.clone()
    }

    fn mishaps(&self) -> Vec<Incident> {
        let mishaps = self.runner.world().gantry.mishaps().into_iter();
        let incidents = mishaps.map(|mishap| Incident {
            lasts: mishap.until.map(|until| until - mishap.from),
            at: mishap.from,
            fault: Fault::Gantry(mishap.fault),
        });
        incidents.collect()
    }

    fn stage(&mut self) -> Stage {
        Stage::Gantry {
            layout: self.runner.world().gantry.layout(),
            globals: self.insides.globals(),
        }
    }

    fn sample(&mut self, tape: &mut Tape) {
        let (now, is_last, gantry) = (self.now(), self.is_over(), &self.runner.world().gantry);
        let view = GantryView {
            gauges: gantry.gauges(),
            position: gantry.position(),
            hopper_bodies: || gantry.hopper_bodies(),
            balls_left: gantry.balls_left(),
            screen: gantry.brick().screen(),
        };
        recording::sample_gantry(tape, now, is_last, view);
        self.insides.sample(tape, now, is_last);
    }

    fn board_text(&self) -> String {
        self.runner.world().referee.stones().to_string()
    }
}
