//! A named statistic, such as `scan.time.mean` or `rate.passed`, computed over a set of runs.

use std::ops::RangeInclusive;

use boardbench_config::ScenarioError;
use boardbench_units::Dimension;
use serde::{Deserialize, Serialize};

use super::{
    CONFIDENCE,
    interval::{self, Interval},
    summary::RunSummary,
};
use crate::{
    Outcome, Series, ViolationKind, Vocabulary,
    metrics::{Better, Scope, Shape, Statistic},
};

/// A metric's name and unit, as a report lists them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MetricName {
    /// The name, such as `scan.time.mean`.
    pub name: String,
    /// The unit, such as `s`. It is `share` for a fraction from 0 to 1, and empty for a plain
    /// number.
    pub unit: String,
    /// Which way is better.
    #[serde(default)]
    pub better: Better,
    /// Whether it is a sum over the seeds.
    #[serde(default)]
    pub is_total: bool,
}

/// The name of the fraction of seeds that passed.
pub const RATE_PASSED: &str = "rate.passed";

/// A statistic that can be computed over any set of runs.
#[derive(Debug, Clone)]
pub struct MetricQuery {
    /// Its name, such as `scan.time.mean` or `rate.passed`.
    pub name: String,
    /// What it measures, and so its unit.
    pub dimension: Dimension,
    /// Which way is better.
    pub better: Better,
    /// Whether it is its metric's main statistic, and so is listed by default.
    pub is_main: bool,
    /// Whether a baseline watches it by default.
    pub is_watched: bool,
    source: Source,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Source {
    /// A statistic of the samples of the rig's metric with this index.
    Samples(usize, Shape, Statistic),
    Passed,
    Outcome(Outcome),
    Violation(ViolationKind),
}

impl MetricQuery {
    fn rate(of: impl std::fmt::Display, better: Better, is_watched: bool, source: Source) -> Self {
        Self {
            name: format!("rate.{of}"),
            dimension: Dimension::SHARE,
            better,
            is_main: true,
            is_watched,
            source,
        }
    }

    /// The fraction of the seeds that passed.
    pub fn passed() -> Self {
        Self::rate("passed", Better::Higher, true, Source::Passed)
    }

    fn of_outcome(outcome: Outcome) -> Self {
        let (better, is_watched) = match outcome {
            Outcome::RobotWin => (Better::Higher, true),
            Outcome::HumanWin | Outcome::GaveUp | Outcome::Aborted => (Better::Lower, true),
            Outcome::Unfinished => (Better::Lower, false),
            Outcome::RedWin | Outcome::GreenWin | Outcome::Draw => (Better::Neither, false),
        };
        Self::rate(outcome, better, is_watched, Source::Outcome(outcome))
    }

    /// Every statistic that `[expect.overall]` accepts.
    pub fn all(known: &Vocabulary) -> Vec<Self> {
        let mut all = Vec::new();
        for (index, metric) in known.metrics.iter().enumerate() {
            for (place, (name, dimension, statistic)) in
                metric.statistics(Scope::Overall).enumerate()
            {
                let is_main =
                    place == 0 && !matches!(metric.shape, Shape::Rare | Shape::Coordinate);
                all.push(Self {
                    name,
                    dimension,
                    better: if statistic == Statistic::Count {
                        Better::Neither
                    } else {
                        metric.better
                    },
                    is_main,
                    is_watched: is_main && metric.is_watched,
                    source: Source::Samples(index, metric.shape, statistic),
                });
            }
        }
        let of_violation = |&kind| Self::rate(kind, Better::Lower, false, Source::Violation(kind));
        all.push(Self::passed());
        all.extend(known.outcomes.iter().copied().map(Self::of_outcome));
        all.extend(known.violations.iter().map(of_violation));
        all
    }

    /// Finds the statistic with this name.
    pub fn find(known: &Vocabulary, name: &str) -> Result<Self, ScenarioError> {
        let all = Self::all(known);
        let found = all.iter().find(|query| query.name == name).cloned();
        found.ok_or_else(|| {
            ScenarioError::unknown("metric", name, all.iter().map(|query| &query.name))
        })
    }

    /// Its name and unit, for a report.
    pub fn metric_name(&self) -> MetricName {
        let unit = match self.dimension.unit() {
            "%" => "share",
            unit => unit,
        };
        MetricName {
            name: self.name.clone(),
            unit: unit.to_owned(),
            better: self.better,
            is_total: self.is_total(),
        }
    }

    /// The index of the metric whose individual samples it needs, if it is a percentile.
    pub fn needs_samples(&self) -> Option<usize> {
        let Source::Samples(index, _, Statistic::P95) = self.source else { return None };
        Some(index)
    }

    /// Whether it is a percentile of samples, which cannot be computed from the runs' metrics
    /// alone.
    pub fn is_percentile_of_samples(&self) -> bool {
        matches!(self.source, Source::Samples(_, Shape::Samples | Shape::Mean, Statistic::P95))
    }

    /// The values that it can have.
    pub(crate) fn possible(&self) -> RangeInclusive<f64> {
        let shape =
            if let Source::Samples(_, shape, _) = self.source { shape } else { Shape::Level };
        shape.possible(self.dimension)
    }

    /// Whether it is a fraction of the seeds.
    pub fn is_rate(&self) -> bool {
        !matches!(self.source, Source::Samples(..))
    }

    /// Whether it grows with the number of seeds.
    pub fn is_total(&self) -> bool {
        matches!(self.source, Source::Samples(_, _, Statistic::Sum | Statistic::Count))
    }

    /// Whether it counts events, so that a few seeds say little about it.
    pub fn is_coarse(&self) -> bool {
        let is_tally = matches!(self.source, Source::Samples(_, Shape::Total | Shape::Mean, _));
        self.is_rate() || (is_tally && self.dimension != Dimension::TIME)
    }

    /// Its value over these runs, or none if they have no samples.
    pub fn value(&self, runs: &[&RunSummary]) -> Option<f64> {
        let Source::Samples(index, _, statistic) = self.source else {
            return (!runs.is_empty()).then(|| self.hits(runs) as f64 / runs.len() as f64);
        };
        statistic.pool(runs.iter().map(|run| &run.series[index]))
    }

    /// The 95 % confidence interval of its value, or none if there are too few runs.
    pub fn interval(&self, runs: &[&RunSummary]) -> Option<Interval> {
        let value = self.value(runs)?;
        if self.is_rate() {
            return Some(interval::wilson(self.hits(runs), runs.len()));
        }
        let (least, most) = self.possible().into_inner();
        match self.error_terms(runs) {
            Some(terms) => Some(
                interval::student(value, &terms, CONFIDENCE)?
                    .map(|end| end.clamp(least, most.max(value))),
            ),
            None => {
                interval::bootstrap(runs.len(), CONFIDENCE, |seeds| self.value(&pick(runs, seeds)))
            }
        }
    }

    /// Its value over `runs` minus its value over `others`. Both must have the same seeds in the
    /// same order.
    pub fn difference(&self, runs: &[&RunSummary], others: &[&RunSummary]) -> Option<f64> {
        Some(self.value(runs)? - self.value(others)?).filter(|_| !runs.is_empty())
    }

    /// The confidence interval of [`Self::difference`], with the runs paired by seed.
    pub fn difference_interval(
        &self,
        runs: &[&RunSummary],
        others: &[&RunSummary],
        confidence: f64,
    ) -> Option<Interval> {
        let difference = self.difference(runs, others)?;
        if self.is_rate() {
            let only = |a: &[&RunSummary], b: &[&RunSummary]| {
                a.iter().zip(b).filter(|(a, b)| self.counts(a) && !self.counts(b)).count()
            };
            let (gained, lost) = (only(runs, others), only(others, runs));
            return Some(interval::paired_proportions(gained, lost, runs.len(), confidence));
        }
        match self.error_terms(runs).zip(self.error_terms(others)) {
            Some((own, other)) => {
                let terms: Vec<_> = own.iter().zip(other).map(|(own, other)| own - other).collect();
                interval::student(difference, &terms, confidence)
            }
            None => interval::bootstrap(runs.len(), confidence, |seeds| {
                self.difference(&pick(runs, seeds), &pick(others, seeds))
            }),
        }
    }

    /// What each seed adds to the error of a total or a mean. A pooled mean is a ratio of two
    /// totals, so its terms are those of the delta method.
    fn error_terms(&self, runs: &[&RunSummary]) -> Option<Vec<f64>> {
        let Source::Samples(index, _, statistic) = self.source else { return None };
        let all = runs.iter().map(|run| &run.series[index]);
        let terms = |term: &dyn Fn(&Series) -> f64| {
            Some(all.clone().map(|series| term(series) * runs.len() as f64).collect())
        };
        match statistic {
            Statistic::Sum => terms(&|series| series.sum),
            Statistic::Count => terms(&|series| series.count as f64),
            Statistic::Mean => {
                let count = all.clone().map(|series| series.count).sum::<usize>() as f64;
                let mean = self.value(runs)?;
                terms(&|series| (series.sum - mean * series.count as f64) / count)
            }
            Statistic::P95 | Statistic::Min | Statistic::Max => None,
        }
    }

    fn counts(&self, run: &RunSummary) -> bool {
        match self.source {
            Source::Samples(..) => false,
            Source::Passed => run.passed(),
            Source::Outcome(outcome) => run.outcome == outcome,
            Source::Violation(kind) => run.violations.contains(&kind),
        }
    }

    fn hits(&self, runs: &[&RunSummary]) -> usize {
        runs.iter().filter(|run| self.counts(run)).count()
    }
}

fn pick<'a>(runs: &[&'a RunSummary], seeds: &[usize]) -> Vec<&'a RunSummary> {
    seeds.iter().map(|&seed| runs[seed]).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// A game of 3 to 12 turns that share one level, from 0 to 10, so they are far from
    /// independent. The second run of the pair is 1 slower on average, and passes 10 % less often.
    fn pair(random: &mut ChaCha8Rng) -> [RunSummary; 2] {
        let (turns, level) = (random.random_range(3..=12), random.random_range(0.0..10.0));
        let roll = random.random_range(0.0..1.0);
        [(0.0, 0.9), (random.random_range(0.0..2.0), 0.8)].map(|(more, pass_rate)| {
            let samples = (0..turns).map(|_| level + more + random.random_range(0.0..2.0));
            let samples: Vec<_> = samples.collect();
            let (count, sum) = (samples.len(), samples.iter().sum());
            RunSummary {
                seed: 0,
                outcome: Outcome::Draw,
                violations: [].into(),
                moves: count,
                failure: (roll > pass_rate).then(String::new),
                failed_key: None,
                faults: Vec::new(),
                series: vec![Series { count, sum, samples, ..Series::default() }],
            }
        })
    }

    #[test]
    fn intervals_cover_the_truth_about_19_times_in_20() {
        let of_samples = |statistic| MetricQuery {
            name: String::new(),
            dimension: Dimension::TIME,
            source: Source::Samples(0, Shape::Samples, statistic),
            ..MetricQuery::passed()
        };
        let (mean, p95) = (of_samples(Statistic::Mean), of_samples(Statistic::P95));
        let (mut random, mut covered) = (ChaCha8Rng::seed_from_u64(1), [0; 5]);
        for _ in 0..400 {
            let pairs: Vec<_> = (0..40).map(|_| pair(&mut random)).collect();
            let [before, after] =
                [0, 1].map(|n| pairs.iter().map(|pair| &pair[n]).collect::<Vec<_>>());
            let truths = [
                (mean.interval(&before), 6.0),
                (mean.difference_interval(&after, &before, CONFIDENCE), 1.0),
                (MetricQuery::passed().interval(&before), 0.9),
                (MetricQuery::passed().difference_interval(&after, &before, CONFIDENCE), -0.1),
                (p95.interval(&before), 12.0 - 2.0_f64.sqrt()),
            ];
            for (count, (interval, truth)) in covered.iter_mut().zip(truths) {
                *count +=
                    i32::from(interval.is_some_and(|[low, high]| low < truth && truth < high));
            }
        }
        assert!(covered[..4].iter().all(|count| (368..=396).contains(count)), "{covered:?}");
        // A percentile's bootstrap interval is known to be too narrow on so few seeds.
        assert!(covered[4] >= 340, "{covered:?}");
    }
}
