//! What is wrong with a display, and why.

use serde::{Deserialize, Serialize};

/// How many of a kind are listed. The metrics still count them all.
const LISTED_OF_A_KIND: usize = 20;

/// Something wrong that can be seen on the matrix.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// What.
    pub kind: FindingKind,
    /// When, in seconds from the start.
    pub time: f64,
    /// The facts, and the cause as far as the pins tell it.
    pub message: String,
}

/// The kinds of finding.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum FindingKind {
    /// The address lines stopped.
    Stall,
    /// The address lines ran on, and no column was driven.
    Blackout,
    /// A still picture's brightness varied enough to see.
    Flicker,
    /// An LED that should be dark glowed enough to see.
    Ghosting,
    /// One address line kept its level while the others ran.
    StuckAddress,
    /// The circuit lights every row but the selected one.
    InvertedRows,
    /// No LED ever lit, or no row was ever selected but one.
    NoPicture,
}

impl Finding {
    pub(super) fn new(kind: FindingKind, nanos: u64, message: String) -> Self {
        Self { kind, time: nanos as f64 / 1e9, message }
    }

    pub(super) fn dark(kind: FindingKind, start: u64, end: u64, cause: &str) -> Self {
        let millis = (end - start) as f64 / 1e6;
        Self::new(kind, start, format!("dark for {millis:.0} ms at {}, {cause}", moment(start)))
    }
}

/// A time to the millisecond, with no zeros to spare.
pub(super) fn moment(nanos: u64) -> String {
    format!("{} s", (nanos as f64 / 1e6).round() / 1e3)
}

#[derive(Debug, Clone, Default)]
pub(super) struct Findings {
    pub listed: Vec<Finding>,
    /// Stalls and blackouts, listed or not.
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
