//! A named figure, such as `scan.time.mean` or `rate.passed`, worked out over a set of runs.

use boardbench_units::Dimension;
use serde::{Deserialize, Serialize};

use super::{
    interval::{self, Interval},
    summary::{Series, Summary},
};
use crate::{
    Outcome, Scenario, ScenarioError, ViolationKind,
    expect::RATE_PASSED,
    metrics::{Scope, Shape, Statistic, p95_index},
    student::CONFIDENCE,
};

/// A metric in a report.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MetricName {
    /// Such as `scan.time.mean`.
    pub name: String,
    /// Such as `s`; `share` for a fraction of one, and empty for a plain number.
    pub unit: String,
}

#[derive(Debug, Clone)]
pub(crate) struct Gauge {
    pub name: String,
    pub dimension: Dimension,
    source: Source,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Source {
    /// Of the rig's metric with that number.
    Samples(usize, Shape, Statistic),
    Passed,
    Outcome(Outcome),
    Violation(ViolationKind),
}

impl Gauge {
    pub(crate) fn passed() -> Self {
        Self { name: RATE_PASSED.to_owned(), dimension: Dimension::SHARE, source: Source::Passed }
    }

    /// Every figure that `[expect.overall]` takes.
    pub(crate) fn all(scenario: &Scenario) -> Vec<Self> {
        let known = scenario.rig().vocabulary();
        let rate = |name, source| Self { name, dimension: Dimension::SHARE, source };
        let mut all = Vec::new();
        for (index, metric) in known.metrics.iter().enumerate() {
            all.extend(metric.figures(Scope::Overall).map(|(name, dimension, statistic)| Self {
                name,
                dimension,
                source: Source::Samples(index, metric.shape, statistic),
            }));
        }
        all.push(Self::passed());
        all.extend(known.outcomes.iter().map(|&o| rate(format!("rate.{o}"), Source::Outcome(o))));
        all.extend(
            known.violations.iter().map(|&v| rate(format!("rate.{v}"), Source::Violation(v))),
        );
        all
    }

    pub(crate) fn find(scenario: &Scenario, name: &str) -> Result<Self, ScenarioError> {
        let all = Self::all(scenario);
        let found = all.iter().find(|gauge| gauge.name == name).cloned();
        found.ok_or_else(|| ScenarioError::unknown("metric", name, all.iter().map(|g| &g.name)))
    }

    pub(crate) fn metric_name(&self) -> MetricName {
        let one = self.dimension.display(1.0).to_string();
        let unit = match one.split_once(' ') {
            Some((_, "%")) => "share",
            Some((_, unit)) => unit,
            None => "",
        };
        MetricName { name: self.name.clone(), unit: unit.to_owned() }
    }

    /// The number of the metric whose every sample it needs.
    pub(crate) fn needs_samples(&self) -> Option<usize> {
        let Source::Samples(index, _, Statistic::P95) = self.source else { return None };
        Some(index)
    }

    /// The number of its metric, unless it is a share of the seeds.
    pub(crate) fn metric(&self) -> Option<usize> {
        let Source::Samples(index, ..) = self.source else { return None };
        Some(index)
    }

    /// Whether it is a share of the seeds.
    pub(crate) fn is_rate(&self) -> bool {
        !matches!(self.source, Source::Samples(..))
    }

    /// Whether it grows with the number of seeds.
    pub(crate) fn is_total(&self) -> bool {
        matches!(self.source, Source::Samples(_, _, Statistic::Sum | Statistic::Count))
    }

    /// Whether it counts events, of which a few seeds tell little.
    pub(crate) fn is_coarse(&self) -> bool {
        let is_tally = matches!(self.source, Source::Samples(_, Shape::Total | Shape::Mean, _));
        self.is_rate() || (is_tally && self.dimension != Dimension::TIME)
    }

    pub(crate) fn value(&self, runs: &[&Summary]) -> Option<f64> {
        let Source::Samples(index, _, statistic) = self.source else {
            return (!runs.is_empty()).then(|| self.hits(runs) as f64 / runs.len() as f64);
        };
        let all = || runs.iter().map(|run| &run.series[index]).filter(|series| series.count > 0);
        let sum = || all().fold(0.0, |sum, series| sum + series.sum);
        let count = all().map(|series| series.count).sum::<usize>();
        match statistic {
            Statistic::Sum => Some(sum()),
            Statistic::Count => Some(count as f64),
            Statistic::Mean => (count > 0).then(|| sum() / count as f64),
            Statistic::Min => all().map(|series| series.min).reduce(f64::min),
            Statistic::Max => all().map(|series| series.max).reduce(f64::max),
            Statistic::P95 => {
                let mut samples = Vec::from_iter(all().flat_map(|series| &series.samples));
                let rank = p95_index(samples.len())?;
                Some(**samples.select_nth_unstable_by(rank, |a, b| a.total_cmp(b)).1)
            }
        }
    }

    pub(crate) fn interval(&self, runs: &[&Summary]) -> Option<Interval> {
        let value = self.value(runs)?;
        if self.is_rate() {
            return Some(interval::wilson(self.hits(runs), runs.len()));
        }
        // No metric is ever negative, and no share is over one.
        let most = if self.dimension == Dimension::SHARE { value.max(1.0) } else { f64::INFINITY };
        match self.error_terms(runs) {
            Some(terms) => {
                Some(interval::student(value, &terms, CONFIDENCE)?.map(|end| end.clamp(0.0, most)))
            }
            None => {
                interval::bootstrap(runs.len(), CONFIDENCE, |seeds| self.value(&pick(runs, seeds)))
            }
        }
    }

    /// Of the first value less the second, where both have the same seeds in the same order.
    pub(crate) fn difference(&self, runs: &[&Summary], others: &[&Summary]) -> Option<f64> {
        Some(self.value(runs)? - self.value(others)?).filter(|_| !runs.is_empty())
    }

    pub(crate) fn difference_interval(
        &self,
        runs: &[&Summary],
        others: &[&Summary],
        confidence: f64,
    ) -> Option<Interval> {
        let difference = self.difference(runs, others)?;
        if self.is_rate() {
            let only = |a: &[&Summary], b: &[&Summary]| {
                a.iter().zip(b).filter(|(a, b)| self.counts(a) && !self.counts(b)).count()
            };
            let (gained, lost) = (only(runs, others), only(others, runs));
            return Some(interval::paired_shares(gained, lost, runs.len(), confidence));
        }
        match self.error_terms(runs).zip(self.error_terms(others)) {
            Some((own, other)) => {
                let terms = Vec::from_iter(own.iter().zip(other).map(|(own, other)| own - other));
                interval::student(difference, &terms, confidence)
            }
            None => interval::bootstrap(runs.len(), confidence, |seeds| {
                self.difference(&pick(runs, seeds), &pick(others, seeds))
            }),
        }
    }

    /// What each seed adds to the error of a total or a mean. A pooled mean is a ratio of two
    /// totals, so its terms are those of the delta method.
    fn error_terms(&self, runs: &[&Summary]) -> Option<Vec<f64>> {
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

    fn counts(&self, run: &Summary) -> bool {
        match self.source {
            Source::Samples(..) => false,
            Source::Passed => run.passed(),
            Source::Outcome(outcome) => run.outcome == outcome,
            Source::Violation(kind) => run.violations.contains(&kind),
        }
    }

    fn hits(&self, runs: &[&Summary]) -> usize {
        runs.iter().filter(|run| self.counts(run)).count()
    }
}

fn pick<'a>(runs: &[&'a Summary], seeds: &[usize]) -> Vec<&'a Summary> {
    seeds.iter().map(|&seed| runs[seed]).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// A game of 3 to 12 turns that share one level, from 0 to 10, so they are far from
    /// independent. The second run of the pair is 1 slower on average, and passes 10 % less often.
    fn pair(random: &mut ChaCha8Rng) -> [Summary; 2] {
        let (turns, level) = (random.random_range(3..=12), random.random_range(0.0..10.0));
        let luck = random.random_range(0.0..1.0);
        [(0.0, 0.9), (random.random_range(0.0..2.0), 0.8)].map(|(more, pass_rate)| {
            let samples = (0..turns).map(|_| level + more + random.random_range(0.0..2.0));
            let samples = Vec::from_iter(samples);
            let (count, sum) = (samples.len(), samples.iter().sum());
            Summary {
                seed: 0,
                outcome: Outcome::Draw,
                violations: [].into(),
                moves: count,
                failure: (luck > pass_rate).then(String::new),
                faults: Vec::new(),
                series: vec![Series { count, sum, samples, ..Series::default() }],
            }
        })
    }

    #[test]
    fn intervals_cover_the_truth_about_19_times_in_20() {
        let of_samples = |statistic| Gauge {
            name: String::new(),
            dimension: Dimension::TIME,
            source: Source::Samples(0, Shape::Samples, statistic),
        };
        let (mean, p95) = (of_samples(Statistic::Mean), of_samples(Statistic::P95));
        let (mut random, mut covered) = (ChaCha8Rng::seed_from_u64(1), [0; 5]);
        for _ in 0..400 {
            let pairs = Vec::from_iter((0..40).map(|_| pair(&mut random)));
            let [before, after] = [0, 1].map(|n| Vec::from_iter(pairs.iter().map(|pair| &pair[n])));
            let truths = [
                (mean.interval(&before), 6.0),
                (mean.difference_interval(&after, &before, CONFIDENCE), 1.0),
                (Gauge::passed().interval(&before), 0.9),
                (Gauge::passed().difference_interval(&after, &before, CONFIDENCE), -0.1),
                (p95.interval(&before), 12.0 - 2.0_f64.sqrt()),
            ];
            for (count, (interval, truth)) in covered.iter_mut().zip(truths) {
                *count +=
                    i32::from(interval.is_some_and(|[low, high]| low < truth && truth < high));
            }
        }
        assert!(covered[..4].iter().all(|count| (368..=396).contains(count)), "{covered:?}");
        // A percentile's is known to run narrow on so few seeds.
        assert!(covered[4] >= 340, "{covered:?}");
    }
}
