//! The part of a brick's firmware that turns an order into a duty cycle.

use std::time::Duration;

use boardbench_hal::nxt::{Drive, Ramp, RunState, Stop};

use super::{RegulatorKind, robotc_regulator::RobotCRegulator};

/// What a regulator can know of a motor.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Feedback {
    pub count: i32,
    /// -100 to 100.
    pub duty: f64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Output {
    /// -100 to 100.
    pub duty: f64,
    pub stop: Stop,
}

/// Controls one motor. `motors` has all three, since one may follow another.
pub(super) trait Regulator {
    fn order(&mut self, drive: Drive, motors: &[Feedback; 3]);

    fn configure(&mut self, period: Duration, top_speed: u16);

    fn set_ramp(&mut self, ramp: Ramp);

    /// Changes with the order, without waiting for a pass.
    fn state(&self) -> RunState;

    /// Called each millisecond from an order until the state is idle.
    fn pass(&mut self, motors: &[Feedback; 3]) -> Output;
}

impl RegulatorKind {
    pub(super) fn build(self, motor: usize) -> Box<dyn Regulator> {
        match self {
            Self::RobotC => Box::new(RobotCRegulator::new(motor)),
        }
    }
}
