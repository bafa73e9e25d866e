//! What is kept of a run: enough for any figure over a set of seeds, in a few hundred bytes.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{FaultProgress, Outcome, RunResult, Series, ViolationKind};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunSummary {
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

impl RunSummary {
    /// Keeps every sample of the metrics whose numbers are in `whole`.
    pub fn of(run: &RunResult, whole: &BTreeSet<usize>) -> Self {
        // Short decimals come back from the journal exactly, so a resumed study is the same study.
        let short = |value: f64| (value * 1e9).round() / 1e9;
        let series = |(index, series): (usize, Series)| Series {
            count: series.count,
            sum: short(series.sum) + 0.0,
            min: short(series.min),
            max: short(series.max),
            samples: series
                .samples
                .into_iter()
                .map(short)
                .filter(|_| whole.contains(&index))
                .collect(),
        };
        let unmet = run.expectations.iter().find(|one| !one.passed);
        Self {
            seed: run.seed,
            outcome: run.outcome,
            violations: run.violations.iter().map(|violation| violation.kind).collect(),
            moves: run.moves.len(),
            failure: unmet.map(|one| format!("{}: {}", one.key, one.message)),
            faults: run.faults.clone(),
            series: run.measures.series().enumerate().map(series).collect(),
        }
    }

    pub fn passed(&self) -> bool {
        self.failure.is_none()
    }

    /// Whether it got less far than another run of the seed. Its figures then leave out the later
    /// and slower turns, even if the scenario allows what stopped it.
    pub fn is_cut_short(&self, other: &Self) -> bool {
        let broke_off = |run: &Self| matches!(run.outcome, Outcome::Aborted | Outcome::GaveUp);
        let is_undecided = broke_off(self) || self.outcome == Outcome::Unfinished;
        (broke_off(self) && !broke_off(other))
            || (is_undecided && self.moves < other.moves && (broke_off(self) || !broke_off(other)))
    }

    /// How it ended, for one that was cut short.
    pub fn ending(&self) -> String {
        let kinds = String::from_iter(self.violations.iter().map(|kind| format!(" ({kind})")));
        format!("{}{kinds} after {} moves", self.outcome, self.moves)
    }
}
