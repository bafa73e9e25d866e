//! The figures that can be compared, worked out over any choice of seeds.

use boardbench_units::Dimension;

use super::stored::StoredRun;
use crate::{
    Scenario,
    metrics::{Scope, Shape, Statistic, figure_text, rounded},
};

pub(super) struct Figure {
    pub name: String,
    pub dimension: Dimension,
    /// None for a percentile, which the runs' own figures do not give.
    pub pooling: Option<Pooling>,
    /// Whether it stands for its metric, and so is listed unasked.
    pub is_main: bool,
}

/// How the figures of single runs make that of several.
#[derive(Clone, Copy)]
pub(super) enum Pooling {
    Sum,
    Least,
    Most,
    /// Each run weighs as many as its samples of this metric.
    Mean(&'static str),
    Rate,
}

/// All that a scenario's rig has.
pub(super) fn of(scenario: &Scenario) -> Vec<Figure> {
    let known = scenario.rig().vocabulary();
    let measured = known.metrics.iter().flat_map(|metric| {
        metric.figures(Scope::Run).enumerate().map(|(place, (name, dimension, statistic))| {
            let pooling = match statistic {
                Statistic::Sum | Statistic::Count => Some(Pooling::Sum),
                Statistic::Min => Some(Pooling::Least),
                Statistic::Max => Some(Pooling::Most),
                Statistic::Mean => Some(Pooling::Mean(metric.name)),
                Statistic::P95 => None,
            };
            Figure { name, dimension, pooling, is_main: place == 0 && metric.shape != Shape::Rare }
        })
    });
    let endings = known.outcomes.iter().map(ToString::to_string);
    let violations = known.violations.iter().map(ToString::to_string);
    let rates =
        ["passed".to_owned()].into_iter().chain(endings).chain(violations).map(|name| Figure {
            name: format!("rate.{name}"),
            dimension: Dimension::SHARE,
            pooling: Some(Pooling::Rate),
            is_main: true,
        });
    measured.chain(rates).collect()
}

impl Pooling {
    pub(super) fn of(self, name: &str, runs: &[&StoredRun]) -> Option<f64> {
        let values = runs.iter().filter_map(|run| run.metrics.get(name).copied());
        let figure = match self {
            Self::Sum => Some(values.fold(0.0, |sum, value| sum + value)),
            Self::Least => values.reduce(f64::min),
            Self::Most => values.reduce(f64::max),
            Self::Mean(metric) => {
                let count = format!("{metric}.count");
                let weighted = runs.iter().filter_map(|run| {
                    let weight = run.metrics.get(&count).copied().unwrap_or(1.0);
                    Some((run.metrics.get(name)? * weight, weight))
                });
                let sums = weighted.reduce(|sums, one| (sums.0 + one.0, sums.1 + one.1));
                sums.map(|(total, weight)| total / weight)
            }
            Self::Rate => {
                let what = name.trim_start_matches("rate.");
                let counted = runs.iter().filter(|run| {
                    what == "passed" && run.passed
                        || what == run.outcome
                        || run.violations.iter().any(|one| one.kind == what)
                });
                Some(counted.count() as f64 / runs.len() as f64)
            }
        };
        figure.map(rounded)
    }
}

impl Figure {
    pub(super) fn text(&self, value: Option<f64>) -> String {
        value.map_or("no samples".to_owned(), |value| figure_text(value, self.dimension))
    }

    /// Such as ` (+13.7 %)`. The change of a share is plain from its two values.
    pub(super) fn change(&self, old: Option<f64>, new: Option<f64>) -> String {
        let both =
            old.zip(new).filter(|&(old, _)| old != 0.0 && self.dimension != Dimension::SHARE);
        both.map(|(old, new)| format!(" ({:+.1} %)", (new / old - 1.0) * 100.0)).unwrap_or_default()
    }

    pub(super) fn movement(&self, old: Option<f64>, new: Option<f64>) -> String {
        format!("{} -> {}{}", self.text(old), self.text(new), self.change(old, new))
    }
}
