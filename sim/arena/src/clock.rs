//! The one place that reads the wall clock.

use std::time::Instant;

#[expect(clippy::disallowed_methods, reason = "time limits and outside engines run in real time")]
pub(crate) fn now() -> Instant {
    Instant::now()
}
