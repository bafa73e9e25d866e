//! The outward signs that the robot is waiting: it stands still and reads the button.

use std::time::Duration;

use boardbench_hal::Instant;
use boardbench_nxt::Ports;

use crate::human::HumanSettings;

/// The least that the human waits where reading the button proves nothing.
const FIRST_PAUSE: Duration = Duration::from_secs(2);
/// Firmware that has not read an input for this long is not watching it.
const POLL_MAX: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub(super) struct Waiting {
    still_speed: f64,
    pub notice: Duration,
    /// This takes the place of `notice` where reading the button proves nothing.
    pub pause: Duration,
    /// The first read of the released button since the robot last moved.
    pub since: Option<Instant>,
    last_button_read: Option<Instant>,
    last_read_in_motion: Option<Instant>,
    last_key_read: Option<Instant>,
    /// Whether it also reads the button while it works, as a background task does.
    pub always_polls: bool,
    pub button_held: bool,
}

impl Waiting {
    pub(super) fn new(human: &HumanSettings, always_polls: bool) -> Self {
        Self {
            still_speed: human.still_speed,
            notice: human.notice.duration(),
            pause: human.notice.duration().max(FIRST_PAUSE),
            since: None,
            last_button_read: None,
            last_read_in_motion: None,
            last_key_read: None,
            always_polls,
            button_held: false,
        }
    }

    #[inline]
    pub(super) fn is_still(&self, ports: &Ports) -> bool {
        ports.is_slower_than(self.still_speed)
    }

    /// Notes a read of the button. Returns the time for which it has seemed to wait, if it does.
    pub(super) fn button_read(
        &mut self,
        now: Instant,
        pressed: bool,
        is_at_work: bool,
        ports: &Ports,
    ) -> Option<Duration> {
        self.last_button_read = Some(now);
        let is_released = !pressed && !self.button_held;
        if is_released && self.is_still(ports) {
            return Some(now - *self.since.get_or_insert(now));
        }
        if is_released {
            self.always_polls |= is_at_work;
            self.last_read_in_motion = Some(now);
        }
        self.since = None;
        None
    }

    pub(super) fn keys_read(&mut self, now: Instant) {
        self.last_key_read = Some(now);
    }

    pub(super) fn watches_button(&self, now: Instant) -> bool {
        self.last_button_read.is_some_and(|read| now - read <= POLL_MAX)
    }

    /// Whether it watches the button without ever standing still.
    pub(super) fn is_fidgeting(&self, now: Instant) -> bool {
        self.last_read_in_motion.is_some_and(|read| now - read <= POLL_MAX)
    }

    /// Whether it watches the brick's own keys.
    pub(super) fn watches_keys(&self, now: Instant) -> bool {
        self.last_key_read.is_some_and(|read| now - read <= POLL_MAX)
    }
}
