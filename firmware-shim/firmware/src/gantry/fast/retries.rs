//! A record of one turn's faults, from which the program decides when to give up.

use core::time::Duration;

use boardbench_hal::Instant;

/// Faults that are further apart than this are treated as unrelated.
const UNRELATED_AFTER: Duration = Duration::from_secs(15);

/// The time and the remedies that this turn's faults have used up.
#[derive(Debug, Default)]
pub(super) struct Retries {
    pub used: Duration,
    latest: Option<Instant>,
    pub has_homed: bool,
    /// The axis of the last stall, if it then proved free.
    pub last_stalled_axis: Option<char>,
}

impl Retries {
    /// Records a fault, and returns whether it came soon after another.
    pub(super) fn record_fault(&mut self, now: Instant) -> bool {
        let since = self.latest.replace(now).map(|latest| now - latest);
        self.used += since.unwrap_or_default().min(UNRELATED_AFTER);
        since.is_some_and(|since| since < UNRELATED_AFTER)
    }
}
