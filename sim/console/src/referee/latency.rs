//! The time from a press to the picture that responds to it.

use std::time::Duration;

use boardbench_core::Dots;
use boardbench_games::othello::cells;
use boardbench_hal::Instant;

use crate::machine::Matrix;

/// A press with no response within this time counts as ignored.
const LATENCY_MAX: Duration = Duration::from_secs(1);

pub(super) struct Press {
    pub time: Instant,
    /// The LEDs that were already lit or that blink by themselves, and so cannot be the response.
    pub ignored: Dots,
}

impl Press {
    /// The seconds from the press until a newly lit LED was half as bright as it is now.
    pub(super) fn latency(&self, dots: Dots, matrix: &Matrix) -> Option<f64> {
        let red = cells(dots.red & !self.ignored.red).map(|cell| (cell, false));
        let green = cells(dots.green & !self.ignored.green).map(|cell| (cell, true));
        let (cell, is_green) = red.chain(green).next()?;
        let risen = matrix.half_risen(cell, is_green)?;
        (risen > self.time && risen < self.time + LATENCY_MAX)
            .then(|| (risen - self.time).as_secs_f64())
    }
}
