//! How long LEDs that are meant to be lit stay dark.

use super::{
    Finding, FindingKind,
    dies::{self, Each},
    frames::Rhythm,
    scan::STALL_NANOS_MIN,
};

#[derive(Debug, Clone, Copy)]
struct Pulse {
    end: u64,
    frame: u64,
}

#[derive(Clone)]
pub(super) struct Gaps {
    lit_since: Each<u64>,
    /// Each LED's last pulse that was no ghost, and the last of any.
    last: Each<Option<Pulse>>,
    latest: Option<Pulse>,
    pub longest: Option<u64>,
}

impl Gaps {
    pub(super) fn new() -> Self {
        Self { lit_since: [0; dies::COUNT], last: [None; dies::COUNT], latest: None, longest: None }
    }

    pub(super) fn has_shone(&self) -> bool {
        self.latest.is_some()
    }

    #[inline]
    pub(super) fn light(&mut self, now: u64, dies: u128) {
        dies::each(dies).for_each(|die| self.lit_since[die] = now);
    }

    /// Ends these LEDs' pulses, and tells of a blackout that one of them ended.
    #[inline]
    pub(super) fn darken(&mut self, now: u64, dies: u128, rhythm: Rhythm) -> Option<Finding> {
        let mut blackout = None;
        for die in dies::each(dies) {
            let start = self.lit_since[die];
            if now - start > rhythm.ghost_nanos {
                self.note_gap(die, start, rhythm);
                if let Some(found) = self.blackout(start, rhythm) {
                    blackout = Some(found);
                }
                self.latest = Some(Pulse { end: now, frame: rhythm.frame });
                self.last[die] = self.latest;
            }
        }
        blackout
    }

    /// Counts the gaps that are still open, as if they ended now.
    pub(super) fn close(&mut self, now: u64, lit: u128, rhythm: Rhythm) -> Option<Finding> {
        dies::each(!lit).for_each(|die| self.note_gap(die, now, rhythm));
        if lit == 0 { self.blackout(now, rhythm) } else { None }
    }

    /// An LED that sat out a whole cycle was switched off on purpose.
    #[inline]
    fn note_gap(&mut self, die: usize, end: u64, rhythm: Rhythm) {
        let cycle = rhythm.cycle.unwrap_or(1);
        if let Some(last) = self.last[die].filter(|last| rhythm.frame - last.frame <= cycle) {
            self.longest = self.longest.max(Some(end - last.end));
        }
    }

    #[inline]
    fn blackout(&mut self, end: u64, rhythm: Rhythm) -> Option<Finding> {
        let latest = self.latest.filter(|latest| end >= latest.end + STALL_NANOS_MIN)?;
        self.longest = self.longest.max(Some(end - latest.end));
        (rhythm.frame - latest.frame > rhythm.cycle.unwrap_or(Rhythm::CYCLE_MAX) + 1)
            .then(|| Finding::dark(FindingKind::Blackout, latest.end, end, "column lines idle"))
    }
}
