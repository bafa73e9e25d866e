//! The declaration of a metric, from which everything else about it is derived.

use std::ops::RangeInclusive;

use boardbench_units::Dimension;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Statistic;

/// Something that a rig's referee measures.
#[derive(Debug, Clone, Copy)]
pub struct Metric {
    /// Its name in expectations and reports.
    pub name: &'static str,
    /// Its description, for editors and the manual.
    pub about: &'static str,
    /// What it measures, and so its unit.
    pub dimension: Dimension,
    /// How its samples are pooled.
    pub shape: Shape,
    /// Which way is better.
    pub better: Better,
    /// Whether a baseline watches its main statistic by default. Counts of rare events should not
    /// be watched, since any change reshuffles them.
    pub is_watched: bool,
}

/// Which values of a metric are better.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Better {
    /// Lower values are better.
    Lower,
    /// Higher values are better.
    Higher,
    /// Neither direction is better.
    #[default]
    Neither,
}

/// Declares a rig's metrics as constants, and a list `ALL` of them. Each line has the name, the
/// [`Dimension`], the [`Shape`], which way is [`Better`], and `watched` if a baseline watches it.
#[macro_export]
macro_rules! metrics {
    (@is_watched) => { false };
    (@is_watched watched) => { true };
    ($(
        $(#[doc = $line:literal])+
        $constant:ident = $name:literal, $dimension:ident, $shape:ident, $better:ident
        $(, $watched:ident)?;
    )*) => {
        $(pub(crate) const $constant: $crate::Metric = $crate::Metric {
            name: $name,
            about: concat!($($line),+),
            dimension: boardbench_units::Dimension::$dimension,
            shape: $crate::Shape::$shape,
            better: $crate::Better::$better,
            is_watched: $crate::metrics!(@is_watched $($watched)?),
        };)*
        pub(crate) const ALL: &[$crate::Metric] = &[$($constant),*];
    };
}

/// How a metric's samples are pooled, in one run and over several seeds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// One total for a run. Over several seeds it is the sum, and also has statistics such as
    /// `.mean`.
    Total,
    /// Like `Total`, but left out of lists while it is zero.
    Rare,
    /// A sample for each turn, drop or reading. Only its statistics, such as `.mean`, have names.
    Samples,
    /// Like `Samples`, but the metric's own name stands for the mean.
    Mean,
    /// At most one value for a run. Over several seeds it is the mean, and also has statistics.
    Level,
    /// Like `Level`, but it may be negative, and summaries leave it out by default.
    Coordinate,
    /// Like `Level`, but over several seeds it is the maximum.
    Peak,
    /// Like `Level`, but over several seeds it is the minimum.
    Trough,
}

/// One run, or all the seeds of a scenario together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Run,
    Overall,
}

impl Metric {
    /// A rig's own metrics, followed by `faults` and a `faults.KIND` for each of its kinds of
    /// fault. The names are leaked, so call this once for a rig.
    pub fn with_fault_counts(own: &[Self], kinds: &[&str]) -> Vec<Self> {
        let count = |name, about, shape| Self {
            name,
            about,
            dimension: Dimension::NUMBER,
            shape,
            better: Better::Neither,
            is_watched: false,
        };
        let of_kind =
            |kind| count(format!("faults.{kind}").leak(), "Faults of this kind.", Shape::Rare);
        let all = count("faults", "Faults injected.", Shape::Total);
        own.iter().copied().chain([all]).chain(kinds.iter().map(of_kind)).collect()
    }

    /// The name, dimension and statistic of each value that is reported for this metric.
    pub(crate) fn statistics(
        self,
        scope: Scope,
    ) -> impl Iterator<Item = (String, Dimension, Statistic)> {
        use Statistic::{Count, Max, Mean, Min, P95, Sum};
        let own = match self.shape {
            Shape::Total | Shape::Rare => Some(("", Sum)),
            Shape::Mean | Shape::Level | Shape::Coordinate => Some(("", Mean)),
            Shape::Peak => Some(("", Max)),
            Shape::Trough => Some(("", Min)),
            Shape::Samples => None,
        };
        let has_statistics =
            matches!(self.shape, Shape::Samples | Shape::Mean) || scope == Scope::Overall;
        let statistics =
            [(".mean", Mean), (".p95", P95), (".min", Min), (".max", Max), (".count", Count)];
        own.into_iter().chain(statistics.into_iter().filter(move |_| has_statistics)).map(
            move |(suffix, statistic)| {
                let dimension =
                    if matches!(statistic, Count) { Dimension::NUMBER } else { self.dimension };
                (format!("{}{suffix}", self.name), dimension, statistic)
            },
        )
    }
}

impl Shape {
    /// The values that a metric of this shape and dimension can have.
    pub(crate) fn possible(self, dimension: Dimension) -> RangeInclusive<f64> {
        let least = if self == Self::Coordinate { f64::NEG_INFINITY } else { 0.0 };
        least..=if dimension == Dimension::SHARE { 1.0 } else { f64::INFINITY }
    }
}

/// The name, dimension and shape of every value that is reported for these metrics.
pub(crate) fn statistic_names(
    metrics: &[Metric],
    scope: Scope,
) -> IndexMap<String, (Dimension, Shape)> {
    let of = |&metric: &Metric| {
        metric.statistics(scope).map(move |(name, dimension, _)| (name, (dimension, metric.shape)))
    };
    metrics.iter().flat_map(of).collect()
}
