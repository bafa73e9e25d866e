//! A gantry that is running, as the harness sees it.

use std::time::Duration;

use boardbench_hal::Instant;
use boardbench_robotc::{Probe, Program};

use super::{GantryRig, scene::Scene};
use crate::{
    Event, Expectation, Fault, Input,
    nxt::Runner,
    record::Record,
    recording::{self, ProgramCamera, Stage, Tape},
    rig::{Bench, Control},
    scenario::Incident,
};

pub(super) struct GantryBench {
    runner: Runner<Scene>,
    probe: Option<Probe>,
    robotc: Option<Program>,
    camera: Option<ProgramCamera>,
}

impl GantryBench {
    pub(super) fn new(rig: &GantryRig, seed: u64, control: Control) -> Self {
        // The VM charges its own opcodes, and those are what its calls cost.
        let call_time = if rig.program.robotc().is_some() {
            Duration::ZERO
        } else {
            rig.hardware.brick.call_time.duration()
        };
        let scene = Scene::new(rig, seed, control);
        let replayed =
            rig.game.replay.as_ref().map(|replay| replay.engine(scene.replay_stop.clone()));
        let (runner, probe) =
            Runner::new(scene, call_time, |nxt| rig.program.start(nxt, seed, replayed));
        Self { runner, probe, robotc: rig.program.robotc().cloned(), camera: None }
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

    fn is_humans_turn(&self) -> bool {
        self.runner.world().referee.is_humans_turn()
    }

    fn is_decided(&self) -> bool {
        self.runner.world().referee.is_decided()
    }

    fn is_over(&self) -> bool {
        self.runner.world().is_over()
    }

    fn stop(&mut self) {
        let now = self.now();
        self.runner.world_mut().stop(now);
    }

    fn record(&self) -> Record {
        self.runner.world().referee.record(self.now())
    }

    fn probe(&self) -> Option<&Probe> {
        self.probe.as_ref()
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
        self.camera = self.robotc.as_ref().map(ProgramCamera::new);
        let globals =
            self.camera.iter().zip(&self.probe).map(|(camera, probe)| camera.globals(probe)).next();
        Stage::Gantry { layout: self.runner.world().gantry.layout(), globals }
    }

    fn sample(&mut self, tape: &mut Tape) {
        let (now, is_last) = (self.now(), self.is_over());
        recording::sample_gantry(tape, now, is_last, &self.runner.world().gantry);
        if let Some((camera, probe)) = self.camera.as_ref().zip(self.probe.as_ref()) {
            camera.sample(tape, now, is_last, probe);
        }
    }

    fn board_text(&self) -> String {
        self.runner.world().referee.stones().to_string()
    }
}
