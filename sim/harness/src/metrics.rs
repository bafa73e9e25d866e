//! What is measured in a run, and the figures that are worked out from it.

use std::collections::BTreeSet;

use boardbench_units::Dimension;
use indexmap::IndexMap;
use serde::Serialize;

/// Something that a rig's referee measures.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Metric {
    pub name: &'static str,
    /// What an editor shows.
    pub about: &'static str,
    pub dimension: Dimension,
    pub shape: Shape,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// One figure for a run. Over several seeds it is their sum, and has statistics too.
    Total,
    /// The same, but left out of lists while it is zero.
    Rare,
    /// A sample for each turn, drop or reading; only its statistics have names.
    Samples,
    /// Samples whose mean goes by the metric's own name.
    Mean,
    /// At most one figure for a run. Over several seeds it is their mean, and has statistics too.
    Level,
    /// The same, but over several seeds it is the highest.
    Peak,
    /// The same, but the lowest.
    Trough,
}

/// Declares a rig's metrics as constants, and `ALL` of them.
macro_rules! metrics {
    ($($(#[doc = $line:literal])+ $constant:ident = $name:literal, $dimension:ident, $shape:ident;)*) => {
        $(pub(super) const $constant: $crate::metrics::Metric = $crate::metrics::Metric {
            name: $name,
            about: concat!($($line),+),
            dimension: boardbench_units::Dimension::$dimension,
            shape: $crate::metrics::Shape::$shape,
        };)*
        pub(super) const ALL: &[$crate::metrics::Metric] = &[$($constant),*];
    };
}
pub(crate) use metrics;

/// One run, or all the seeds of a scenario together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Run,
    Overall,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Statistic {
    Sum,
    Mean,
    P95,
    Min,
    Max,
    Count,
}

impl Metric {
    /// Each figure that this metric gives: its name, its dimension and how it is worked out.
    pub(crate) fn figures(
        self,
        scope: Scope,
    ) -> impl Iterator<Item = (String, Dimension, Statistic)> {
        use Statistic::{Count, Max, Mean, Min, P95, Sum};
        let own = match self.shape {
            Shape::Total | Shape::Rare => Some(("", Sum)),
            Shape::Mean | Shape::Level => Some(("", Mean)),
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

/// The names of all figures, with their dimensions.
pub(crate) fn figure_names(metrics: &[Metric], scope: Scope) -> IndexMap<String, Dimension> {
    metrics
        .iter()
        .flat_map(|metric| metric.figures(scope))
        .map(|(name, dimension, _)| (name, dimension))
        .collect()
}

impl Statistic {
    pub(crate) fn of(self, sorted: &[f64]) -> Option<f64> {
        let sum = || sorted.iter().fold(0.0, |sum, sample| sum + sample);
        match self {
            Self::Sum => Some(sum()),
            Self::Count => Some(sorted.len() as f64),
            Self::Mean => (!sorted.is_empty()).then(|| sum() / sorted.len() as f64),
            Self::P95 => sorted.get(p95_index(sorted.len())?).copied(),
            Self::Min => sorted.first().copied(),
            Self::Max => sorted.last().copied(),
        }
    }
}

/// The nearest rank, so that it is always a value that occurred.
pub(crate) fn p95_index(count: usize) -> Option<usize> {
    (count * 95).div_ceil(100).checked_sub(1)
}

/// The samples of each of a rig's metrics.
#[derive(Debug, Clone)]
pub(crate) struct Measures(Vec<(Metric, Vec<f64>)>);

impl Measures {
    pub(crate) fn new(metrics: &[Metric]) -> Self {
        let empty = |metric: &Metric| match metric.shape {
            Shape::Total | Shape::Rare => vec![0.0],
            _ => Vec::new(),
        };
        Self(metrics.iter().map(|metric| (*metric, empty(metric))).collect())
    }

    /// Adds a sample; or, for a total, adds to it.
    pub(crate) fn add(&mut self, metric: Metric, value: f64) {
        let (_, samples) = self
            .0
            .iter_mut()
            .find(|(known, _)| known.name == metric.name)
            .expect("the rig lists its metrics");
        match metric.shape {
            Shape::Total | Shape::Rare => samples[0] += value,
            _ => samples.push(value),
        }
    }

    /// Counts faults of one kind, in `faults` and in `faults.KIND`.
    pub(crate) fn add_faults(&mut self, kind: &str, count: u32) {
        for (metric, samples) in &mut self.0 {
            if metric.name == "faults" || metric.name.strip_prefix("faults.") == Some(kind) {
                samples[0] += f64::from(count);
            }
        }
    }

    /// Each metric's samples, in the order of the rig's list.
    pub(crate) fn samples(&self) -> impl Iterator<Item = &[f64]> {
        self.0.iter().map(|(_, samples)| samples.as_slice())
    }

    /// The samples of several runs of one rig together.
    pub(crate) fn pool<'a>(mut runs: impl Iterator<Item = &'a Self>) -> Self {
        let mut pooled = runs.next().cloned().unwrap_or(Self(Vec::new()));
        for run in runs {
            pooled.0.iter_mut().zip(&run.0).for_each(|((_, all), (_, more))| all.extend(more));
        }
        pooled
    }

    pub(crate) fn figures(&self, scope: Scope) -> Metrics {
        let mut figures = Metrics::default();
        for (metric, samples) in &self.0 {
            let mut sorted = samples.clone();
            sorted.sort_by(f64::total_cmp);
            let is_unlisted = metric.shape == Shape::Rare && sorted.last() == Some(&0.0);
            for (name, dimension, statistic) in metric.figures(scope) {
                if let Some(value) = statistic.of(&sorted) {
                    figures.unlisted.extend(is_unlisted.then(|| name.clone()));
                    figures.insert(name, dimension, value);
                }
            }
        }
        figures
    }
}

/// Figures by name, such as `scan.time.mean`, in seconds, millimetres, hertz, mA, mcd or shares of
/// one. A figure with no samples is absent.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Metrics {
    figures: IndexMap<String, (f64, Dimension)>,
    unlisted: BTreeSet<String>,
}

impl Metrics {
    pub(crate) fn insert(&mut self, name: String, dimension: Dimension, value: f64) {
        self.figures.insert(name, (rounded(value), dimension));
    }

    /// One figure.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.figures.get(name).map(|&(value, _)| value)
    }

    /// One figure as text with its unit, such as `12.4 s`.
    pub fn text(&self, name: &str) -> Option<String> {
        self.figures.get(name).map(|&(value, dimension)| figure_text(value, dimension))
    }

    /// Every figure, in a fixed order; but none for a kind of fault that never struck.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        let listed = self.figures.iter().filter(|(name, _)| !self.unlisted.contains(*name));
        listed.map(|(name, &(value, _))| (name.as_str(), value))
    }
}

impl Serialize for Metrics {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, value)| (name, json_number(value))))
    }
}

/// To a millionth, so that a printed figure is the one that expectations see.
pub(crate) fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

/// With three decimals, but a small figure keeps three digits.
pub(crate) fn figure_text(value: f64, dimension: Dimension) -> String {
    let scale = [1e3, 1e4, 1e5].into_iter().find(|scale| value.abs() * scale >= 100.0);
    let scale = scale.unwrap_or(1e6);
    dimension.display((value * scale).round() / scale).to_string()
}

/// A count reads better as `2` than as `2.0`.
pub(crate) fn json_number(value: f64) -> serde_json::Value {
    if value == value as i64 as f64 { (value as i64).into() } else { value.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIME: Metric =
        Metric { name: "time", about: "", dimension: Dimension::TIME, shape: Shape::Samples };
    const JAMS: Metric =
        Metric { name: "jams", about: "", dimension: Dimension::NUMBER, shape: Shape::Total };

    fn run(times: impl IntoIterator<Item = u8>, jams: u8) -> Measures {
        let mut measures = Measures::new(&[TIME, JAMS]);
        times.into_iter().for_each(|time| measures.add(TIME, time.into()));
        (0..jams).for_each(|_| measures.add(JAMS, 1.0));
        measures
    }

    #[test]
    fn each_rig_counts_each_of_its_faults() {
        for known in [crate::gantry::VOCABULARY, crate::console::VOCABULARY] {
            let counted = known.metrics.iter().filter_map(|one| one.name.strip_prefix("faults."));
            assert_eq!(Vec::from_iter(counted), known.faults);
        }
    }

    #[test]
    fn no_samples_give_a_count_and_nothing_else() {
        let figures = run([], 0).figures(Scope::Run);
        assert_eq!(Vec::from_iter(figures.iter()), [("time.count", 0.0), ("jams", 0.0)]);
    }

    #[test]
    fn the_95th_percentile_is_the_nearest_rank() {
        let p95 = |count| run((1..=count).rev(), 0).figures(Scope::Run).get("time.p95");
        assert_eq!([1, 19, 20, 21, 100].map(p95), [1.0, 19.0, 19.0, 20.0, 95.0].map(Some));
    }

    #[test]
    fn seeds_pool_their_samples_and_add_their_totals() {
        let overall =
            Measures::pool([run([1, 2, 3], 1), run([10], 3)].iter()).figures(Scope::Overall);
        let figures = ["time.mean", "jams", "jams.mean", "jams.max"].map(|name| overall.get(name));
        assert_eq!(figures, [4.0, 4.0, 2.0, 3.0].map(Some));
    }
}
