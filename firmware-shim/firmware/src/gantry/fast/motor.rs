//! A motor that is sent to encoder counts, and watched for a stall.

use core::time::Duration;

use boardbench_hal::{
    Instant,
    nxt::{Backend, Drive, Error, MotorPort, Nxt, RunState},
};

use crate::gantry::settings::signed;

/// A difference of this many counts is too small to drive for, or to count as movement.
const DEADBAND: u32 = 3;
/// The most that the time between two readings counts towards a stall. While the program computes,
/// one move can end, and the next then begins at the same count.
const READING_GAP_MAX: Duration = Duration::from_millis(50);

pub(super) struct Motor<'a, B> {
    nxt: &'a Nxt<B>,
    port: MotorPort,
    stall_time: Duration,
    count: i32,
    /// The count that the motor was last sent to.
    goal: Option<i32>,
    running: bool,
    read_at: Instant,
    /// The count at which the motor was last either moving or not meant to move, and how long ago.
    moved: (Duration, i32),
}

impl<'a, B: Backend> Motor<'a, B> {
    pub(super) fn new(nxt: &'a Nxt<B>, port: MotorPort, stall_time: Duration) -> Self {
        let (read_at, moved) = (Instant::START, (Duration::ZERO, 0));
        Self { nxt, port, stall_time, count: 0, goal: None, running: false, read_at, moved }
    }

    pub(super) async fn read(&mut self, now: Instant) -> Result<i32, Error> {
        let motor = self.nxt.read_motor(self.port).await?;
        let was_running = core::mem::replace(&mut self.running, motor.state == RunState::Running);
        self.moved.0 += (now - core::mem::replace(&mut self.read_at, now)).min(READING_GAP_MAX);
        if !was_running || !self.running || motor.count.abs_diff(self.moved.1) >= DEADBAND {
            self.moved = (Duration::ZERO, motor.count);
        }
        self.count = motor.count;
        Ok(self.count)
    }

    pub(super) fn is_stalled(&self) -> bool {
        self.moved.0 > self.stall_time
    }

    /// Whether it has got to `goal`. The brick may still be settling it there.
    pub(super) fn is_at(&self, goal: i32) -> bool {
        !self.running && self.count.abs_diff(goal) <= 2 * DEADBAND
    }

    /// Drives towards `goal`. Call this after each reading; it sends a command only when the goal
    /// has changed. The brick slows the motor before the end.
    pub(super) async fn send(&mut self, goal: i32, power: u8) -> Result<(), Error> {
        let is_under_way =
            self.running && self.goal.is_some_and(|old| old.abs_diff(goal) <= DEADBAND);
        if is_under_way || self.is_at(goal) {
            return Ok(());
        }
        self.goal = Some(goal);
        let drive = Drive::power(signed(power, goal > self.count)).regulated();
        self.nxt.drive(self.port, drive.counts(goal.abs_diff(self.count))).await
    }

    pub(super) async fn brake(&mut self) -> Result<(), Error> {
        (self.goal, self.running) = (None, false);
        self.nxt.drive(self.port, Drive::BRAKE).await
    }
}
