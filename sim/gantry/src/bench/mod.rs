//! A gantry that is running: a controller, and the scene that it drives.

use std::any::Any;

use boardbench_core::{
    Bench, Control, Event, Expectation, Fault, Input, Layout, Occurrence, Record, Refusal, Tape,
};
use boardbench_hal::Instant;
use boardbench_nxt::{
    Brick, ClientController, Controller, LinkedBrick, Locator, Runner, SimulatedBrick, Telemetry,
    VmInspector, World, on_host,
};

use crate::{
    recording::{self, GantryLayout, GantryView},
    scene::Scene,
    settings::GantryRig,
};

pub(crate) struct GantryBench {
    controller: Box<dyn Controller<Scene>>,
    inspector: VmInspector,
    locator: Locator,
}

impl GantryBench {
    /// Powers up the gantry with the controller that its settings ask for.
    pub(crate) fn new(rig: &GantryRig, seed: u64, control: Control) -> Self {
        if let Some(emulation) = rig.program.emulation() {
            let scene = Scene::new(rig, seed, control, Telemetry::None);
            return Self::with_controller(emulation.start(scene), Default::default());
        }
        let telemetry = if rig.link.is_some() { Telemetry::Reads } else { Telemetry::Commands };
        let scene = Scene::new(rig, seed, control, telemetry);
        let replayed =
            rig.game.replay.as_ref().map(|replay| replay.engine(scene.replay_stop.clone()));
        let start = |brick: SimulatedBrick| {
            let (firmware, inspector) = rig.program.start(brick.clone(), seed, replayed);
            (firmware, (Locator::new(&brick, &inspector), inspector))
        };
        match rig.link {
            None => {
                let (runner, views) = Runner::new(Brick::new(scene), rig.call_time(), start);
                Self::with_controller(runner, views)
            }
            Some(link) if rig.program.is_remote_controlled() => Self::with_controller(
                ClientController::new(LinkedBrick::new(scene, link, seed)),
                Default::default(),
            ),
            Some(link) if let Some(script) = rig.program.nxt_python() => Self::with_controller(
                rig.program.start_nxt_python(script, scene, link, seed),
                Default::default(),
            ),
            Some(link) => {
                let linked = LinkedBrick::new(scene, link, seed);
                let (runner, views) =
                    Runner::new(linked, rig.call_time(), |brick| on_host(brick, false, start));
                Self::with_controller(runner, views)
            }
        }
    }

    fn with_controller(
        mut controller: impl Controller<Scene> + 'static,
        (locator, inspector): (Locator, VmInspector),
    ) -> Self {
        let colour = controller.world().referee.board_sensor();
        controller.world_mut().referee.log.source_of = locator.source_finder(colour);
        Self { controller: Box::new(controller), inspector, locator }
    }
}

impl Bench for GantryBench {
    fn now(&self) -> Instant {
        self.controller.now()
    }

    fn advance(&mut self, until: Instant) {
        self.controller.advance(until);
    }

    fn take_events(&mut self, events: &mut Vec<Event>) {
        let referee = &mut self.controller.world_mut().referee;
        referee.log.move_into(events);
        referee.locate_violations(|violation, culprit| self.locator.blame(violation, culprit));
    }

    fn apply(&mut self, input: &Input) -> Result<(), Refusal> {
        let now = self.now();
        self.controller.world_mut().apply(now, input)
    }

    fn talk(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.controller.talk(bytes)
    }

    fn is_humans_turn(&self) -> bool {
        self.controller.world().referee.is_humans_turn()
    }

    fn is_over(&self) -> bool {
        self.controller.world().is_over()
    }

    fn stop(&mut self) {
        let now = self.now();
        self.controller.world_mut().stop(now);
    }

    fn finish_turn(&mut self) {
        let now = self.now();
        self.controller.world_mut().finish_turn(now);
    }

    fn record(&self) -> Record {
        Record {
            functions: self.inspector.functions(),
            ..self.controller.world().record(self.now())
        }
    }

    fn inspect(&self) -> &dyn Any {
        &self.inspector
    }

    fn unplayable_move(&self) -> Option<Expectation> {
        self.controller.world().unplayable_move.clone()
    }

    fn observed_faults(&self) -> Vec<Occurrence> {
        let observed = self.controller.world().gantry.observed_faults().into_iter();
        let occurrences = observed.map(|observed| Occurrence {
            lasts: observed.until.map(|until| until - observed.from),
            at: observed.from,
            fault: Fault::new(observed.fault),
        });
        occurrences.collect()
    }

    fn board_text(&self) -> String {
        self.controller.world().referee.board_text()
    }

    fn start_recording(&mut self) -> Box<dyn Layout> {
        Box::new(GantryLayout {
            layout: self.controller.world().gantry.layout(),
            globals: self.inspector.start_recording(),
        })
    }

    fn sample(&mut self, tape: &mut Tape) {
        let (now, is_last, gantry) = (self.now(), self.is_over(), &self.controller.world().gantry);
        let view = GantryView {
            measurements: gantry.measurements(),
            position: gantry.position(),
            hopper_bodies: || gantry.hopper_bodies(),
            balls_left: gantry.balls_left(),
            screen: gantry.ports.screen(),
        };
        recording::sample(tape, now, is_last, view);
        recording::sample_levels(tape, now, gantry.levels());
        self.inspector.sample(tape, now, is_last);
    }
}

#[cfg(test)]
mod tests;
