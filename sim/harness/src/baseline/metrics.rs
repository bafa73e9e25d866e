//! The metrics that can be compared, and the summaries of stored runs that they are computed from.

use boardbench_core::{
    Metric, MetricQuery, RunSummary, Scenario, Series, Shape, format_apart, format_value,
};
use boardbench_units::Dimension;

use super::stored::StoredRun;
use crate::Outcome;

pub(super) struct ComparedMetric {
    pub query: MetricQuery,

    /// The value below which nobody would notice this metric.
    pub unnoticed: Option<f64>,
}

/// Every metric of the scenario's rig.
pub(super) fn of(scenario: &Scenario) -> Vec<ComparedMetric> {
    let metric = |query: MetricQuery| ComparedMetric {
        unnoticed: scenario.rig().perception_threshold(&query.name),
        query,
    };
    MetricQuery::all(scenario.vocabulary()).into_iter().map(metric).collect()
}

/// Summarizes a stored run. An outcome that only a later release knows counts as `aborted`, and
/// such a violation is ignored.
pub(super) fn summary(scenario: &Scenario, run: &StoredRun) -> RunSummary {
    let known = scenario.rig().vocabulary();
    let outcome = known.outcomes.iter().find(|outcome| outcome.to_string() == run.outcome);
    let happened = |kind: String| run.violations.iter().any(|violation| violation.kind == kind);
    RunSummary {
        seed: run.seed,
        outcome: outcome.copied().unwrap_or(Outcome::Aborted),
        violations: known
            .violations
            .iter()
            .copied()
            .filter(|kind| happened(kind.to_string()))
            .collect(),
        moves: run.moves.len(),
        failure: (!run.passed).then(String::new),
        failed_key: None,
        faults: Vec::new(),
        series: known
            .metrics
            .iter()
            .map(|metric| series(metric, run).unwrap_or_default())
            .collect(),
    }
}

/// Rebuilds a metric's series from a stored run. None if the run has no sample of it.
fn series(metric: &Metric, run: &StoredRun) -> Option<Series> {
    let stored = |suffix: &str| run.metrics.get(&format!("{}{suffix}", metric.name)).copied();
    if let Shape::Samples | Shape::Mean = metric.shape {
        let (count, min, max) = (stored(".count")?, stored(".min")?, stored(".max")?);
        let sum = stored(".mean")? * count;
        return Some(Series { count: count as usize, sum, min, max, samples: Vec::new() });
    }
    let value = stored("").or((metric.shape == Shape::Rare).then_some(0.0))?;
    Some(Series::of(vec![value]))
}

impl ComparedMetric {
    pub(super) fn text(&self, value: Option<f64>) -> String {
        value.map_or("no samples".to_owned(), |value| format_value(value, self.query.dimension))
    }

    /// The relative change, such as ` (+13.7 %)`. It is empty for a metric that is itself a
    /// percentage.
    pub(super) fn change(&self, old: Option<f64>, new: Option<f64>) -> String {
        let is_fraction = self.query.dimension == Dimension::SHARE;
        let both = old.zip(new).filter(|&(old, _)| old != 0.0 && !is_fraction);
        both.map(|(old, new)| format!(" ({:+.1} %)", (new / old - 1.0) * 100.0)).unwrap_or_default()
    }

    pub(super) fn movement(&self, old: Option<f64>, new: Option<f64>) -> String {
        let [before, after] = match old.zip(new) {
            Some(both) => format_apart(both.into(), self.query.dimension),
            None => [old, new].map(|value| self.text(value)),
        };
        format!("{before} -> {after}{}{}", self.total_label(), self.change(old, new))
    }

    /// The words that follow a value if it is a sum over the seeds.
    pub(super) fn total_label(&self) -> &'static str {
        if self.query.is_total() { " in total" } else { "" }
    }
}
