//! The results of some settings, compared with the original's on the same seeds.

use boardbench_core::{
    CONFIDENCE, Expectation, FaultCheck, MetricQuery, Outcome, RunSummary, Scenario,
};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{rounded, study::Variant};

/// The results of one combination of settings on a set of seeds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    /// The value of each variable that was changed.
    pub values: IndexMap<String, String>,
    /// The changes, in the form that `--set` takes.
    pub changes: Vec<String>,
    /// In a sweep, whether `run` would pass. In a tuning, whether the required pass rate is met.
    pub passed: bool,
    /// The fraction of the seeds on which `[expect]` passed.
    pub pass_rate: Estimate,
    /// The estimate of each metric, by name.
    pub metrics: IndexMap<String, Estimate>,
    /// The results of `[expect.overall]`, plus a failure for each fault that was never triggered.
    pub expectations: Vec<Expectation>,
    /// The seeds that failed.
    pub failures: Vec<Failure>,
    /// The number of seeds on which the firmware gave up and `[expect]` allowed it.
    pub gave_up: usize,
    /// The seeds, failed or not, that ended earlier than the original's. They can make a metric's
    /// `value` look better than it is.
    pub cut_short: Vec<Failure>,
    /// The number of seeds on which both got equally far. A metric's `difference` uses only these.
    pub compared: usize,
}

/// A metric's value, and how it differs from the original's. Intervals have 95 % confidence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The value over all the seeds, as `run` reports it. `None` if there are no samples.
    pub value: Option<f64>,
    /// The confidence interval of `value`. `None` if there is only one seed.
    pub interval: Option<[f64; 2]>,
    /// The value minus the original's, paired by seed. `None` for the original itself.
    pub difference: Option<f64>,
    /// The confidence interval of `difference`. When both play the same games, it is far narrower
    /// than `interval`.
    pub difference_interval: Option<[f64; 2]>,
}

/// A seed whose run failed or was cut short.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// The run's seed.
    pub seed: u64,
    /// The first expectation that failed, or how the run ended.
    pub cause: String,
}

/// Two variants' runs of the same seeds.
pub(super) struct Pairs<'a> {
    pub own: Vec<&'a RunSummary>,
    pub others: Vec<&'a RunSummary>,
}

impl<'a> Pairs<'a> {
    /// Pairs the runs in order, up to the length of the shorter list.
    pub(super) fn all(own: &'a [RunSummary], others: &'a [RunSummary]) -> Self {
        let (own, others) = own.iter().zip(others).unzip();
        Self { own, others }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&'a RunSummary, &'a RunSummary)> {
        self.own.iter().copied().zip(self.others.iter().copied())
    }

    /// Keeps only the seeds on which both got equally far.
    fn equally_far(&self) -> Self {
        let pairs = self.iter().filter(|(a, b)| !a.is_cut_short(b) && !b.is_cut_short(a));
        let (own, others) = pairs.unzip();
        Self { own, others }
    }

    /// Returns the pairs on which this metric can be compared fairly, and the factor that scales a
    /// total over them up to all the seeds.
    pub(super) fn fair_for(&self, query: &MetricQuery) -> (Self, f64) {
        if query.is_rate() {
            return (Self { own: self.own.clone(), others: self.others.clone() }, 1.0);
        }
        let equally_far = self.equally_far();
        let scale = self.own.len() as f64 / equally_far.own.len().max(1) as f64;
        (equally_far, if query.is_total() { scale } else { 1.0 })
    }
}

impl Estimate {
    fn of(query: &MetricQuery, runs: &[&RunSummary], pairs: &Pairs<'_>) -> Self {
        let (Pairs { own, others }, scale) = pairs.fair_for(query);
        let scaled = |difference| rounded(difference * scale);
        Self {
            value: query.value(runs).map(rounded),
            interval: query.interval(runs).map(|ends| ends.map(rounded)),
            difference: query.difference(&own, &others).map(scaled),
            difference_interval: query
                .difference_interval(&own, &others, CONFIDENCE)
                .map(|ends| ends.map(scaled)),
        }
    }
}

impl Measurement {
    /// Measures a variant's runs. `originals` is empty when the variant is the original itself.
    pub(super) fn of(
        variant: &Variant,
        runs: &[RunSummary],
        originals: &[RunSummary],
        queries: &[MetricQuery],
    ) -> Self {
        let (all, pairs) = (runs.iter().collect::<Vec<_>>(), Pairs::all(runs, originals));
        let estimate = |query: &MetricQuery| Estimate::of(query, &all, &pairs);
        let failure =
            |run: &RunSummary| Some(Failure { seed: run.seed, cause: run.failure.clone()? });
        let failures: Vec<_> = runs.iter().filter_map(failure).collect();
        let cut_short = pairs.iter().filter(|(run, original)| run.is_cut_short(original));
        let mut expectations = overall(&variant.scenario, &all, 1.0);
        expectations.extend(fault_check(&variant.scenario, runs).failures());
        let may_fail = variant.scenario.overall().tolerates_failures();
        Self {
            values: variant.values.clone(),
            changes: variant.changes.clone(),
            passed: (may_fail || failures.is_empty())
                && expectations.iter().all(|expectation| expectation.passed),
            pass_rate: estimate(&MetricQuery::passed()),
            metrics: queries.iter().map(|query| (query.name.clone(), estimate(query))).collect(),
            expectations,
            failures,
            gave_up: runs
                .iter()
                .filter(|run| run.passed() && run.outcome == Outcome::GaveUp)
                .count(),
            cut_short: cut_short
                .map(|(run, _)| Failure { seed: run.seed, cause: run.ending() })
                .collect(),
            compared: pairs.equally_far().own.len(),
        }
    }
}

pub(super) fn fault_check<'a>(scenario: &'a Scenario, runs: &[RunSummary]) -> FaultCheck<'a> {
    FaultCheck::new(scenario, runs.iter().map(|run| run.faults.as_slice()))
}

/// Judges `[expect.overall]`, with totals multiplied by `scale`.
pub(super) fn overall(scenario: &Scenario, runs: &[&RunSummary], scale: f64) -> Vec<Expectation> {
    scenario.overall().judge_values(|name| {
        let query = MetricQuery::find(scenario.vocabulary(), name).ok()?;
        Some(rounded(query.value(runs)? * if query.is_total() { scale } else { 1.0 }))
    })
}
