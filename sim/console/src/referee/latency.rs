//! From a press to the picture that answers it.

use std::time::Duration;

use boardbench_core::Dots;
use boardbench_games::othello::cells;
use boardbench_hal::Instant;

use crate::machine::Matrix;

/// A press with no answer within this time was ignored.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Press {
    pub time: Instant,
    /// The LEDs that were lit, or that blink by themselves: none of these is an answer.
    pub not_news: Dots,
}

impl Press {
    /// Seconds until a new LED of a settled picture was half as bright as it is now.
    pub(super) fn answered_in(&self, dots: Dots, matrix: &Matrix) -> Option<f64> {
        let red = cells(dots.red & !self.not_news.red).map(|cell| (cell, false));
        let green = cells(dots.green & !self.not_news.green).map(|cell| (cell, true));
        let (cell, is_green) = red.chain(green).next()?;
        let risen = matrix.half_risen(cell, is_green)?;
        (risen > self.time && risen < self.time + PATIENCE)
            .then(|| (risen - self.time).as_secs_f64())
    }
}
