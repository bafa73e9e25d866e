//! What is kept of a run: enough to compute any statistic over seeds, in a few hundred bytes.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{FaultProgress, Outcome, RunResult, Series, ViolationKind};

/// The parts of a run's result that statistics need.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunSummary {
    /// The run's seed.
    pub seed: u64,
    /// How the run ended.
    pub outcome: Outcome,
    /// The kinds of violation that it had.
    pub violations: BTreeSet<ViolationKind>,
    /// The number of moves that were played.
    pub moves: usize,
    /// The first expectation that failed, if any did.
    pub failure: Option<String>,
    /// That expectation's key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_key: Option<String>,
    /// How far each `[[fault]]` table got.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<FaultProgress>,
    /// The samples of each of the rig's metrics.
    pub series: Vec<Series>,
}

impl RunSummary {
    /// Summarizes a run. Individual samples are kept only for the metrics whose indices are in
    /// `with_samples`.
    pub fn of(run: &RunResult, with_samples: &BTreeSet<usize>) -> Self {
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
                .filter(|_| with_samples.contains(&index))
                .collect(),
        };
        let unmet = run.expectations.iter().find(|expectation| !expectation.passed);
        Self {
            seed: run.seed,
            outcome: run.outcome,
            violations: run.violations.iter().map(|violation| violation.kind).collect(),
            moves: run.moves.len(),
            failure: unmet
                .map(|expectation| format!("{}: {}", expectation.key, expectation.message)),
            failed_key: unmet.map(|expectation| expectation.key.clone()),
            faults: run.faults.clone(),
            series: run.measures.series().enumerate().map(series).collect(),
        }
    }

    /// Whether every expectation passed.
    pub fn passed(&self) -> bool {
        self.failure.is_none()
    }

    /// Whether it stopped earlier than another run of the same seed. Its metrics then leave out the
    /// later and slower turns, even if the scenario allows what stopped it.
    pub fn is_cut_short(&self, other: &Self) -> bool {
        let stopped_early = |run: &Self| matches!(run.outcome, Outcome::Aborted | Outcome::GaveUp);
        let is_undecided = stopped_early(self) || self.outcome == Outcome::Unfinished;
        (stopped_early(self) && !stopped_early(other))
            || (is_undecided
                && self.moves < other.moves
                && (stopped_early(self) || !stopped_early(other)))
    }

    /// Describes how a run that was cut short ended.
    pub fn ending(&self) -> String {
        let kinds = self.violations.iter().map(|kind| format!(" ({kind})")).collect::<String>();
        format!("{}{kinds} after {} moves", self.outcome, self.moves)
    }
}
