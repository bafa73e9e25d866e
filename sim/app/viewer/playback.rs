//! The cursor that all panels share.

use std::{ops::Range, time::Duration};

use boardbench_hal::Instant;

use crate::viewing::SPEEDS;

/// The speeds that the faster and slower keys step through.
const NOTCHES: [f64; 17] = [
    0.001, 0.003, 0.01, 0.03, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 125.0, 300.0,
    1000.0,
];
/// The longest time that one frame may count for, so that playback does not leap after a stall.
const FRAME_MAX: Duration = Duration::from_millis(250);

pub(super) struct Playback {
    pub time: Instant,
    pub speed: f64,
    pub is_playing: bool,
    /// The span that is played over and over.
    pub looped: Option<Range<Instant>>,
}

impl Playback {
    pub(super) fn advance(&mut self, wall_time: Duration) {
        if self.is_playing {
            self.time = self.time + wall_time.min(FRAME_MAX).mul_f64(self.speed);
            if let Some(looped) = self.looped.as_ref().filter(|span| !span.contains(&self.time)) {
                self.time = looped.start;
            }
        }
    }

    pub(super) fn restart(&mut self) {
        (self.time, self.is_playing, self.looped) = (Instant::START, true, None);
    }

    pub(super) fn shift_speed(&mut self, is_faster: bool) {
        self.speed = match is_faster {
            true => NOTCHES.into_iter().find(|&notch| notch > self.speed).unwrap_or(*SPEEDS.end()),
            false => {
                NOTCHES.into_iter().rfind(|&notch| notch < self.speed).unwrap_or(*SPEEDS.start())
            }
        };
    }
}
