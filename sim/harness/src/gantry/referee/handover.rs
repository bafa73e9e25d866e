//! Telling from the outside that the robot is waiting for the human.

use std::time::Duration;

use boardbench_hal::Instant;
use boardbench_rig::nxt::Brick;

use crate::gantry::human::HumanSettings;

/// One read of the button is not enough: firmware also reads it to see it let go.
#[derive(Debug)]
pub(super) struct Handover {
    still_speed: f64,
    notice: Duration,
    watching_since: Option<Instant>,
    pub button_held: bool,
}

impl Handover {
    pub(super) fn new(human: &HumanSettings) -> Self {
        Self {
            still_speed: human.still_speed,
            notice: human.notice.duration(),
            watching_since: None,
            button_held: false,
        }
    }

    /// The firmware did something other than wait.
    pub(super) fn interrupt(&mut self) {
        self.watching_since = None;
    }

    #[inline]
    pub(super) fn pass(&mut self, brick: &Brick) {
        if self.watching_since.is_some() && !brick.is_slower_than(self.still_speed) {
            self.interrupt();
        }
    }

    /// The firmware read the button; says whether that shows it to be waiting.
    pub(super) fn button_read(&mut self, now: Instant, pressed: bool, brick: &Brick) -> bool {
        if pressed || self.button_held || !brick.is_slower_than(self.still_speed) {
            self.interrupt();
            return false;
        }
        now - *self.watching_since.get_or_insert(now) >= self.notice
    }
}
