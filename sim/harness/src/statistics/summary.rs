//! What is kept of a run: enough for any figure over a set of seeds, in a few hundred bytes.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Outcome, RunResult, ViolationKind, scenario::FaultProgress};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub seed: u64,
    pub outcome: Outcome,
    pub violations: BTreeSet<ViolationKind>,
    pub moves: usize,
    /// The first expectation that did not hold.
    pub failure: Option<String>,
    /// For each `[[fault]]` table.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<FaultProgress>,
    /// For each metric of the rig.
    pub series: Vec<Series>,
}

/// One metric's samples.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Series {
    pub count: usize,
    pub sum: f64,
    pub min: f64,
    pub max: f64,
    /// Only where a percentile is wanted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub samples: Vec<f64>,
}

impl Summary {
    /// Keeps every sample of the metrics whose numbers are in `whole`.
    pub(crate) fn of(run: &RunResult, whole: &BTreeSet<usize>) -> Self {
        // Short decimals come back from the journal exactly, so a resumed study is the same study.
        let short = |value: f64| (value * 1e9).round() / 1e9;
        let series = |(index, samples): (usize, &[f64])| {
            let each = || samples.iter().copied().map(short);
            Series {
                count: samples.len(),
                sum: short(samples.iter().sum()) + 0.0,
                min: each().reduce(f64::min).unwrap_or_default(),
                max: each().reduce(f64::max).unwrap_or_default(),
                samples: each().filter(|_| whole.contains(&index)).collect(),
            }
        };
        let unmet = run.expectations.iter().find(|one| !one.passed);
        Self {
            seed: run.seed,
            outcome: run.outcome,
            violations: run.violations.iter().map(|violation| violation.kind).collect(),
            moves: run.moves.len(),
            failure: unmet.map(|one| format!("{}: {}", one.key, one.message)),
            faults: run.faults.clone(),
            series: run.measures.samples().enumerate().map(series).collect(),
        }
    }

    pub(crate) fn passed(&self) -> bool {
        self.failure.is_none()
    }

    /// Whether it got less far than another run of the seed. Its figures then leave out the later
    /// and slower turns, even if the scenario allows what stopped it.
    pub(crate) fn is_cut_short(&self, other: &Self) -> bool {
        let broke_off = |run: &Self| matches!(run.outcome, Outcome::Aborted | Outcome::GaveUp);
        let is_undecided = broke_off(self) || self.outcome == Outcome::Unfinished;
        (broke_off(self) && !broke_off(other))
            || (is_undecided && self.moves < other.moves && (broke_off(self) || !broke_off(other)))
    }

    /// How it ended, for one that was cut short.
    pub(crate) fn ending(&self) -> String {
        let kinds = String::from_iter(self.violations.iter().map(|kind| format!(" ({kind})")));
        format!("{}{kinds} after {} moves", self.outcome, self.moves)
    }
}
