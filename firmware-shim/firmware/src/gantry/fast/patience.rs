//! The account of a turn's troubles, by which the program knows when to give up.

use core::time::Duration;

use boardbench_hal::Instant;

/// Troubles that are further apart than this have nothing to do with each other.
const APART: Duration = Duration::from_secs(15);

/// What this turn's troubles have cost.
#[derive(Debug, Default)]
pub(super) struct Patience {
    pub used: Duration,
    latest: Option<Instant>,
    pub has_homed: bool,
    /// The axis of the last stall, if it then proved free.
    pub bumped: Option<char>,
}

impl Patience {
    /// Says whether the trouble follows on another.
    pub(super) fn meet_trouble(&mut self, now: Instant) -> bool {
        let since = self.latest.replace(now).map(|latest| now - latest);
        self.used += since.unwrap_or_default().min(APART);
        since.is_some_and(|since| since < APART)
    }
}
