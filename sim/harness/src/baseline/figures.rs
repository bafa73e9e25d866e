//! The figures that can be compared, and the stored runs in the form that they are worked out from.

use boardbench_core::{Metric, MetricQuery, RunSummary, Scenario, Series, Shape, figure_text};
use boardbench_units::Dimension;

use super::stored::StoredRun;
use crate::Outcome;

pub(super) struct Figure {
    pub query: MetricQuery,

    /// The value up to which nobody would notice it.
    pub unnoticed: Option<f64>,
}

/// All that a scenario's rig has.
pub(super) fn of(scenario: &Scenario) -> Vec<Figure> {
    let figure =
        |query: MetricQuery| Figure { unnoticed: scenario.rig().unnoticed(&query.name), query };
    MetricQuery::all(scenario.vocabulary()).into_iter().map(figure).collect()
}

/// A name that only a later release knows counts towards no rate but `rate.aborted`.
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
        faults: Vec::new(),
        series: known
            .metrics
            .iter()
            .map(|metric| series(metric, run).unwrap_or_default())
            .collect(),
    }
}

/// None if the run has no sample of it.
fn series(metric: &Metric, run: &StoredRun) -> Option<Series> {
    let figure = |suffix: &str| run.metrics.get(&format!("{}{suffix}", metric.name)).copied();
    if let Shape::Samples | Shape::Mean = metric.shape {
        let (count, min, max) = (figure(".count")?, figure(".min")?, figure(".max")?);
        let sum = figure(".mean")? * count;
        return Some(Series { count: count as usize, sum, min, max, samples: Vec::new() });
    }
    let value = figure("").or((metric.shape == Shape::Rare).then_some(0.0))?;
    Some(Series::of(vec![value]))
}

impl Figure {
    pub(super) fn text(&self, value: Option<f64>) -> String {
        value.map_or("no samples".to_owned(), |value| figure_text(value, self.query.dimension))
    }

    /// Such as ` (+13.7 %)`. The change of a share is plain from its two values.
    pub(super) fn change(&self, old: Option<f64>, new: Option<f64>) -> String {
        let is_share = self.query.dimension == Dimension::SHARE;
        let both = old.zip(new).filter(|&(old, _)| old != 0.0 && !is_share);
        both.map(|(old, new)| format!(" ({:+.1} %)", (new / old - 1.0) * 100.0)).unwrap_or_default()
    }

    pub(super) fn movement(&self, old: Option<f64>, new: Option<f64>) -> String {
        format!("{} -> {}{}", self.text(old), self.text(new), self.change(old, new))
    }
}
