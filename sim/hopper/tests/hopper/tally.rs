//! Counting what a hopper gives over many strokes.

use boardbench_hopper::HopperSettings;

use crate::dropper::Dropper;

/// The number of strokes that a dropper makes before a new one is built: a first load, then a
/// refill.
const STROKES_PER_DROPPER: u32 = 30;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    pub(crate) none: u32,
    pub(crate) one: u32,
    pub(crate) more: u32,
    pub(crate) stalls: u32,
    /// The strokes in `none` whose uncounted second try gave nothing either.
    pub(crate) lasting: u32,
}

impl Tally {
    /// Makes `strokes` strokes, with seeds counting up from `first_seed`. The hopper is refilled
    /// when it is empty and when a second try fails, so that a lasting jam counts once.
    pub(crate) fn measure(settings: &HopperSettings, strokes: u32, first_seed: u64) -> Self {
        let mut tally = Self::default();
        let mut seed = first_seed;
        while tally.strokes() < strokes {
            let mut dropper = Dropper::started(settings, seed);
            for _ in 0..STROKES_PER_DROPPER.min(strokes - tally.strokes()) {
                let stalls = tally.stalls;
                tally.count_stroke(&mut dropper);
                if tally.stalls > stalls {
                    break;
                }
            }
            seed += 1;
        }
        tally
    }

    fn count_stroke(&mut self, dropper: &mut Dropper) {
        if dropper.hopper.balls() == 0 {
            dropper.refill();
        }
        let outcome = dropper.cycle();
        match outcome.released {
            _ if outcome.stalled => self.stalls += 1,
            0 => {
                self.none += 1;
                if dropper.cycle().released == 0 {
                    self.lasting += 1;
                    dropper.refill();
                }
            }
            1 => self.one += 1,
            _ => self.more += 1,
        }
    }

    pub(crate) fn strokes(self) -> u32 {
        self.none + self.one + self.more + self.stalls
    }

    /// Strokes that gave no ball or stalled.
    pub(crate) fn jams(self) -> u32 {
        self.none + self.stalls
    }
}
