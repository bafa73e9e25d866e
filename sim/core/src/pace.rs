//! A simulated human's timing.

use std::time::Duration;

use boardbench_units::Time;

/// A sequence of pauses of varying length.
///
/// A fixed pause would lock in phase with the firmware's polling, and hit or miss it every time.
/// Steps of the golden ratio spread evenly and never repeat.
#[derive(Debug)]
pub struct Pace(f64);

impl Pace {
    /// Starts the sequence. Its first pause is exactly the mean.
    pub fn new() -> Self {
        Self(0.5)
    }

    /// The next pause, which is between 0.5 and 1.5 times `mean`.
    pub fn pause(&mut self, mean: Time) -> Duration {
        let time = Time(mean.0 * (0.5 + self.0));
        self.0 = (self.0 + std::f64::consts::GOLDEN_RATIO).fract();
        time.duration()
    }
}

impl Default for Pace {
    fn default() -> Self {
        Self::new()
    }
}
