//! The one place that reads the wall clock.

use std::time::Instant;

/// Returns the current real time.
#[expect(clippy::disallowed_methods, reason = "serial lines and outside programs run in real time")]
pub fn now() -> Instant {
    Instant::now()
}
