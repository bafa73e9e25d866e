//! How long LEDs that are meant to be lit stay dark.

use boardbench_core::FindingKind;

use super::{
    dies::{self, Each},
    finding::{Findings, dark_finding},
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
    lit_since: Each<(u64, bool)>,
    /// Each LED's last pulse that was no ghost, and the last of any.
    last: Each<Option<Pulse>>,
    latest: Option<Pulse>,
    pub longest: Option<u64>,
}

impl Gaps {
    pub(super) fn new() -> Self {
        Self {
            lit_since: [(0, false); dies::COUNT],
            last: [None; dies::COUNT],
            latest: None,
            longest: None,
        }
    }

    pub(super) fn has_shone(&self) -> bool {
        self.latest.is_some()
    }

    /// `by_row` is whether a change of row did it, with the column driven throughout.
    #[inline]
    pub(super) fn light(&mut self, now: u64, die: usize, by_row: bool) {
        self.lit_since[die] = (now, by_row);
    }

    pub(super) fn was_lit_by_row(&self, die: usize) -> bool {
        self.lit_since[die].1
    }

    /// Says whether the pulse was meant.
    #[inline]
    pub(super) fn darken(
        &mut self,
        now: u64,
        die: usize,
        by_row: bool,
        rhythm: &Rhythm,
        findings: &mut Findings,
    ) -> bool {
        let (start, lit_by_row) = self.lit_since[die];
        let is_meant = !rhythm.is_ghost(now - start, by_row || lit_by_row);
        if is_meant {
            self.note_gap(die, start, rhythm);
            self.note_blackout(start, rhythm, findings);
            self.latest = Some(Pulse { end: now, frame: rhythm.frame });
            // Until a frame has had light in it, a ghost cannot be told from a pulse.
            self.last[die] = self.latest.filter(|_| rhythm.pulse_nanos > 0);
        }
        is_meant
    }

    /// Counts the gaps that are still open, as if they ended now.
    pub(super) fn close(&mut self, now: u64, lit: u128, rhythm: &Rhythm, findings: &mut Findings) {
        dies::each(!lit).for_each(|die| self.note_gap(die, now, rhythm));
        if lit == 0 {
            self.note_blackout(now, rhythm, findings);
        }
    }

    /// An LED that sat out a whole cycle was switched off on purpose.
    #[inline]
    fn note_gap(&mut self, die: usize, end: u64, rhythm: &Rhythm) {
        let cycle = rhythm.cycle.unwrap_or(1);
        if let Some(last) = self.last[die].filter(|last| rhythm.frame - last.frame <= cycle) {
            self.longest = self.longest.max(Some(end - last.end));
        }
    }

    #[inline]
    fn note_blackout(&mut self, end: u64, rhythm: &Rhythm, findings: &mut Findings) {
        let Some(latest) = self.latest.filter(|latest| end >= latest.end + STALL_NANOS_MIN) else {
            return;
        };
        self.longest = self.longest.max(Some(end - latest.end));
        if rhythm.frame - latest.frame > rhythm.cycle.unwrap_or(Rhythm::CYCLE_MAX) + 1 {
            findings.add(dark_finding(FindingKind::Blackout, latest.end, end, "column lines idle"));
        }
    }
}
