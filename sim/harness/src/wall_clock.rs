//! The one place that reads the wall clock.

use std::time::Instant;

#[expect(
    clippy::disallowed_methods,
    reason = "serial lines run in real time, and `wall_time` feeds nothing"
)]
pub(crate) fn now() -> Instant {
    Instant::now()
}
