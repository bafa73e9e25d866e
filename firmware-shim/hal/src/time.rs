//! The machine's clock.

use core::{fmt, ops, time::Duration};

use serde::{Deserialize, Serialize};

/// A moment on the machine's clock, in whole nanoseconds since the program started.
///
/// Arithmetic saturates, so a deadline of `now + Duration::MAX` is simply never reached.
///
/// ```
/// use core::time::Duration;
/// use boardbench_hal::Instant;
///
/// let deadline = Instant::START + Duration::from_millis(1500);
/// assert_eq!(deadline.seconds(), 1.5);
/// assert_eq!(Instant::START - deadline, Duration::ZERO);
/// assert_eq!(deadline + Duration::MAX, Instant::NEVER);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Instant(u64);

impl Instant {
    /// When the program started.
    pub const START: Self = Self(0);
    /// A deadline that never comes.
    pub const NEVER: Self = Self(u64::MAX);

    /// The moment this many nanoseconds after the start.
    pub const fn from_nanos(nanos: u64) -> Self {
        Self(nanos)
    }

    /// Nanoseconds since the start.
    pub const fn nanos(self) -> u64 {
        self.0
    }

    /// Seconds since the start.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1e9
    }
}

impl ops::Add<Duration> for Instant {
    type Output = Self;

    #[inline]
    fn add(self, later: Duration) -> Self {
        let nanos = later.as_secs().saturating_mul(1_000_000_000);
        Self(self.0.saturating_add(nanos).saturating_add(later.subsec_nanos().into()))
    }
}

impl ops::Sub for Instant {
    type Output = Duration;

    #[inline]
    fn sub(self, earlier: Self) -> Duration {
        Duration::from_nanos(self.0.saturating_sub(earlier.0))
    }
}

impl fmt::Display for Instant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3} s", self.seconds())
    }
}
