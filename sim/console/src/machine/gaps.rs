//! How long LEDs that are meant to be lit stay dark.

use boardbench_core::FindingKind;

use super::{
    finding::{Findings, dark_finding},
    frames::ScanTiming,
    leds::{self, PerLed},
    scan::STALL_NANOS_MIN,
};

/// When a pulse of light ended, and in which frame.
#[derive(Debug, Clone, Copy)]
struct Pulse {
    end: u64,
    frame: u64,
}

#[derive(Clone)]
pub(super) struct Gaps {
    /// When each LED last lit, and whether a change of row caused that.
    lit_since: PerLed<(u64, bool)>,
    /// Each LED's last pulse that was not a ghost, and the last such pulse of any LED.
    last: PerLed<Option<Pulse>>,
    latest: Option<Pulse>,
    /// The longest gap so far, in nanoseconds.
    pub longest: Option<u64>,
}

impl Gaps {
    pub(super) fn new() -> Self {
        Self {
            lit_since: [(0, false); leds::COUNT],
            last: [None; leds::COUNT],
            latest: None,
            longest: None,
        }
    }

    pub(super) fn has_shone(&self) -> bool {
        self.latest.is_some()
    }

    /// Starts a pulse. `by_row` is whether a change of row did so, with the column driven
    /// throughout.
    #[inline]
    pub(super) fn light(&mut self, now: u64, led: usize, by_row: bool) {
        self.lit_since[led] = (now, by_row);
    }

    pub(super) fn was_lit_by_row(&self, led: usize) -> bool {
        self.lit_since[led].1
    }

    /// Ends a pulse, and returns whether it was intended rather than a ghost.
    #[inline(always)]
    pub(super) fn darken(
        &mut self,
        now: u64,
        led: usize,
        by_row: bool,
        timing: &ScanTiming,
        findings: &mut Findings,
    ) -> bool {
        let (start, lit_by_row) = self.lit_since[led];
        let is_intended = !timing.is_ghost(now - start, by_row || lit_by_row);
        if is_intended {
            self.note_gap(led, start, timing);
            self.note_blackout(start, timing, findings);
            self.latest = Some(Pulse { end: now, frame: timing.frame });
            // Until a frame has had light in it, a ghost cannot be told from a pulse.
            self.last[led] = self.latest.filter(|_| timing.pulse_nanos > 0);
        }
        is_intended
    }

    /// Counts the gaps that are still open, as if they ended now.
    pub(super) fn close(
        &mut self,
        now: u64,
        lit: u128,
        timing: &ScanTiming,
        findings: &mut Findings,
    ) {
        for led in leds::each(!lit) {
            self.note_gap(led, now, timing);
        }
        if lit == 0 {
            self.note_blackout(now, timing, findings);
        }
    }

    /// Notes an LED's gap, unless it stayed dark for a whole cycle and so was switched off on
    /// purpose.
    #[inline]
    fn note_gap(&mut self, led: usize, end: u64, timing: &ScanTiming) {
        let cycle = timing.cycle.unwrap_or(1);
        if let Some(last) = self.last[led].filter(|last| timing.frame - last.frame <= cycle) {
            self.note_darkness(end - last.end);
        }
    }

    #[inline]
    fn note_darkness(&mut self, nanos: u64) {
        self.longest = Some(nanos.max(self.longest.unwrap_or(0)));
    }

    /// Notes a gap in which no LED at all was lit, if it is long enough to be seen.
    #[inline]
    fn note_blackout(&mut self, end: u64, timing: &ScanTiming, findings: &mut Findings) {
        if let Some(latest) = self.latest
            && end >= latest.end + STALL_NANOS_MIN
        {
            self.report_blackout(latest, end, timing, findings);
        }
    }

    #[cold]
    fn report_blackout(
        &mut self,
        latest: Pulse,
        end: u64,
        timing: &ScanTiming,
        findings: &mut Findings,
    ) {
        self.note_darkness(end - latest.end);
        if timing.frame - latest.frame > timing.cycle.unwrap_or(ScanTiming::CYCLE_MAX) + 1 {
            findings.add(dark_finding(FindingKind::Blackout, latest.end, end, "column lines idle"));
        }
    }
}
