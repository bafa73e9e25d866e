//! The figures that can be compared, worked out over any choice of seeds.

use boardbench_units::Dimension;

use super::stored::StoredRun;
use crate::{
    Scenario,
    metrics::{Metric, Scope, Shape, Statistic, figure_text, rounded},
};

pub(super) struct Figure {
    pub name: String,
    pub dimension: Dimension,
    /// None for a percentile of samples, which the runs' own figures do not give.
    pub pooling: Option<Pooling>,
    /// Whether it stands for its metric, and so is listed unasked.
    pub is_main: bool,
    /// The value up to which nobody would notice it.
    pub unnoticed: Option<f64>,
}

/// How the figures of single runs make that of several.
pub(super) enum Pooling {
    /// A statistic of one figure of each run. `unlisted` is its value in a run that lacks it.
    Across {
        figure: String,
        statistic: Statistic,
        unlisted: Option<f64>,
    },
    /// Each run weighs as many as its samples of this metric.
    Mean(&'static str),
    Rate,
}

/// All that a scenario's rig has.
pub(super) fn of(scenario: &Scenario) -> Vec<Figure> {
    let known = scenario.rig().vocabulary();
    let measured = known.metrics.iter().flat_map(|metric| {
        metric.figures(Scope::Overall).enumerate().map(|(place, (name, dimension, statistic))| {
            Figure {
                pooling: Pooling::new(metric, &name, statistic),
                is_main: place == 0 && metric.shape != Shape::Rare,
                unnoticed: scenario.rig().unnoticed(&name),
                name,
                dimension,
            }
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
            unnoticed: None,
        });
    measured.chain(rates).collect()
}

impl Pooling {
    fn new(metric: &Metric, name: &str, statistic: Statistic) -> Option<Self> {
        let across = |figure: &str, statistic| Self::Across {
            figure: figure.to_owned(),
            statistic,
            unlisted: (metric.shape == Shape::Rare).then_some(0.0),
        };
        match statistic {
            _ if !matches!(metric.shape, Shape::Samples | Shape::Mean) => {
                Some(across(metric.name, statistic))
            }
            Statistic::Sum | Statistic::Count => Some(across(name, Statistic::Sum)),
            Statistic::Min | Statistic::Max => Some(across(name, statistic)),
            Statistic::Mean => Some(Self::Mean(metric.name)),
            Statistic::P95 => None,
        }
    }

    pub(super) fn of(&self, name: &str, runs: &[&StoredRun]) -> Option<f64> {
        let figure = match self {
            Self::Across { figure, statistic, unlisted } => {
                let values =
                    runs.iter().filter_map(|run| run.metrics.get(figure).copied().or(*unlisted));
                let mut values = Vec::from_iter(values);
                values.sort_by(f64::total_cmp);
                statistic.of(&values)
            }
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
