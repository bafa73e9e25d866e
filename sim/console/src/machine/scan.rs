//! Following the address lines: which visits to a row are intended, where frames end, and when the
//! scan stalls.

use boardbench_core::{Finding, FindingKind};

use super::finding::{Findings, dark_finding, finding};

const RECENT: usize = 16;
/// The number of visits to see before any is judged.
const WARM_UP: u64 = 8;
/// A visit shorter than this is never a stall, however it compares with the others.
pub(super) const STALL_NANOS_MIN: u64 = 20_000_000;
/// For how many visits an address line must keep its level to count as stuck.
const STUCK_VISITS: u64 = 64;

#[derive(Default)]
pub(super) struct Scan {
    address: u8,
    since: u64,
    /// The lengths of the last visits.
    recent: [u64; RECENT],
    visits: u64,
    /// The rows of the frame so far.
    seen: u8,
    /// For each line, the number of visits at its last change.
    changed: [u64; 3],
    reported_lines: u8,
    /// When the last stall ended.
    pub stall_end: u64,
}

impl Scan {
    /// Starts a visit to another row, and returns whether the visit that this ends was the last of
    /// a frame. `row_was_lit` is whether any LED was lit just now, and `has_shone` whether any ever
    /// was.
    #[inline]
    pub(super) fn select(
        &mut self,
        now: u64,
        address: u8,
        [row_was_lit, has_shone]: [bool; 2],
        findings: &mut Findings,
    ) -> bool {
        if let Some(stall) = self.stall(now, row_was_lit).filter(|_| has_shone) {
            findings.add(stall);
            self.stall_end = now;
        }
        let (row, length) = (self.address, now - self.since);
        // Lines that change one at a time pass briefly through rows that are not meant to be shown.
        let mut much_longer = self.recent.iter().filter(|&&other| other >= length * 8);
        let is_intended = self.visits >= WARM_UP && much_longer.nth(RECENT / 4 - 1).is_none();
        self.recent[self.visits as usize % RECENT] = length;
        self.visits += 1;
        self.watch_lines(now, address, findings);
        (self.address, self.since) = (address, now);
        if !is_intended {
            return false;
        }
        let ends_frame = self.seen == 0 || self.seen >> row & 1 == 1;
        self.seen = 1 << row | if ends_frame { 0 } else { self.seen };
        ends_frame
    }

    #[inline(always)]
    fn watch_lines(&mut self, now: u64, address: u8, findings: &mut Findings) {
        for line in 0..3 {
            if (self.address ^ address) >> line & 1 == 1 {
                self.changed[line] = self.visits;
            } else if self.visits - self.changed[line] == STUCK_VISITS
                && self.reported_lines >> line & 1 == 0
            {
                self.reported_lines |= 1 << line;
                findings.add(stuck_line(now, line, address >> line & 1));
            }
        }
    }

    pub(super) fn has_moved(&self) -> bool {
        self.visits > 1
    }

    /// How long a row is usually selected: the upper quartile of the recent visits.
    pub(super) fn dwell(&self) -> u64 {
        let mut longest = [0; RECENT / 4];
        for mut length in self.recent {
            for kept in &mut longest {
                (*kept, length) = (length.max(*kept), length.min(*kept));
            }
        }
        longest[RECENT / 4 - 1]
    }

    /// The present visit as a stall, if it has become one.
    #[inline]
    pub(super) fn stall(&self, now: u64, row_is_lit: bool) -> Option<Finding> {
        let length = now - self.since;
        if length < STALL_NANOS_MIN || self.visits < WARM_UP {
            return None;
        }
        self.judge_long_visit(now, row_is_lit)
    }

    #[cold]
    fn judge_long_visit(&self, now: u64, row_is_lit: bool) -> Option<Finding> {
        let length = now - self.since;
        let typical = self.dwell();
        let cause = match row_is_lit {
            true => format!("address lines idle, with row {} left lit", self.address + 1),
            false => "address lines idle".to_owned(),
        };
        // A scan that pauses after every frame is slow, not stalled.
        let is_regular =
            self.visits > RECENT as u64 && self.recent.iter().any(|&other| other >= length / 2);
        (length / 4 >= typical && !is_regular)
            .then(|| dark_finding(FindingKind::Stall, self.since + typical, now, &cause))
    }
}

#[cold]
fn stuck_line(now: u64, line: usize, level: u8) -> Finding {
    let rows = (0..8).filter(|row| row >> line & 1 != level);
    let rows: Vec<_> = rows.map(|row| (row + 1).to_string()).collect();
    let message = format!(
        "address line a{line} stays {}, so rows {} are never selected",
        ["low", "high"][usize::from(level)],
        rows.join(", "),
    );
    finding(FindingKind::StuckAddress, now, message)
}
