//! What is wrong with a display, and why.

use boardbench_core::{Finding, FindingKind};

/// How many findings of each kind are listed. The metrics still count them all.
const LISTED_OF_A_KIND: usize = 20;

pub(super) fn finding(kind: FindingKind, nanos: u64, message: String) -> Finding {
    Finding { kind, time: nanos as f64 / 1e9, message }
}

pub(super) fn dark_finding(kind: FindingKind, start: u64, end: u64, cause: &str) -> Finding {
    let millis = (end - start) as f64 / 1e6;
    finding(kind, start, format!("dark for {millis:.0} ms at {}, {cause}", moment(start)))
}

/// Formats a time to the millisecond, without trailing zeros.
pub(super) fn moment(nanos: u64) -> String {
    format!("{} s", (nanos as f64 / 1e6).round() / 1e3)
}

#[derive(Debug, Clone, Default)]
pub(super) struct Findings {
    pub listed: Vec<Finding>,
    /// The number of stalls and blackouts, including those that are not listed.
    pub blinks: u64,
}

impl Findings {
    pub(super) fn add(&mut self, finding: Finding) {
        self.blinks +=
            u64::from(matches!(finding.kind, FindingKind::Stall | FindingKind::Blackout));
        if self.listed.iter().filter(|other| other.kind == finding.kind).count() < LISTED_OF_A_KIND
        {
            self.listed.push(finding);
        }
    }
}
