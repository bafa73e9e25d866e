//! Recording a ROBOTC program's tasks and globals, if the firmware is one.

use boardbench_hal::Instant;
use boardbench_robotc::{Probe, Program};

use super::GantryRig;
use crate::recording::{Globals, ProgramCamera, Tape};

pub(super) struct Insides {
    pub probe: Option<Probe>,
    program: Option<Program>,
    camera: Option<ProgramCamera>,
}

impl Insides {
    pub(super) fn new(rig: &GantryRig, probe: Option<Probe>) -> Self {
        Self { probe, program: rig.program.robotc().cloned(), camera: None }
    }

    /// From now on it is ready to be sampled.
    pub(super) fn globals(&mut self) -> Option<Globals> {
        self.camera = self.program.as_ref().map(ProgramCamera::new);
        Some(self.camera.as_ref()?.globals(self.probe.as_ref()?))
    }

    pub(super) fn sample(&self, tape: &mut Tape, now: Instant, is_last: bool) {
        if let Some((camera, probe)) = self.camera.as_ref().zip(self.probe.as_ref()) {
            camera.sample(tape, now, is_last, probe);
        }
    }
}
