//! How some settings did, against the original on the same seeds.

use boardbench_core::{
    CONFIDENCE, Expectation, FaultCheck, MetricQuery, Outcome, RunSummary, Scenario,
};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{rounded, study::Variant};

/// Some settings on a set of seeds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    /// The value of each variable that is not left as written.
    pub values: IndexMap<String, String>,
    /// The same, as `--set` takes them.
    pub changes: Vec<String>,
    /// In a sweep, whether `run` would pass; in a tuning, whether they hold at the rate asked for.
    pub passed: bool,
    /// The share of the seeds on which `[expect]` held.
    pub pass_rate: Estimate,
    /// By name.
    pub metrics: IndexMap<String, Estimate>,
    /// The scenario's `[expect.overall]`, and one for each fault that never happened.
    pub expectations: Vec<Expectation>,
    /// The seeds that failed.
    pub failures: Vec<Failure>,
    /// The seeds on which the firmware gave up, as `[expect]` allows.
    pub gave_up: usize,
    /// The seeds, failed or not, that got less far than the original's. They flatter a `value`.
    pub cut_short: Vec<Failure>,
    /// How many seeds both played equally far. A metric's `difference` is over these alone.
    pub compared: usize,
}

/// A figure, and how it differs from the original's. Intervals are of 95 % confidence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// Over all the seeds, as `run` gives it. None with no samples.
    pub value: Option<f64>,
    /// None with a single seed.
    pub interval: Option<[f64; 2]>,
    /// This less the original's, seed for seed. None for the original itself.
    pub difference: Option<f64>,
    /// Far narrower than `interval`, where both play the same games.
    pub difference_interval: Option<[f64; 2]>,
}

/// A seed that went wrong.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// The seed.
    pub seed: u64,
    /// The first expectation that did not hold, or how the run ended.
    pub cause: String,
}

/// Two variants' runs of the same seeds.
pub(super) struct Pairs<'a> {
    pub own: Vec<&'a RunSummary>,
    pub others: Vec<&'a RunSummary>,
}

impl<'a> Pairs<'a> {
    /// As many as the shorter list has.
    pub(super) fn all(own: &'a [RunSummary], others: &'a [RunSummary]) -> Self {
        let (own, others) = own.iter().zip(others).unzip();
        Self { own, others }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&'a RunSummary, &'a RunSummary)> {
        self.own.iter().copied().zip(self.others.iter().copied())
    }

    /// Without the seeds on which either got less far than the other.
    fn level(&self) -> Self {
        let pairs = self.iter().filter(|(a, b)| !a.is_cut_short(b) && !b.is_cut_short(a));
        let (own, others) = pairs.unzip();
        Self { own, others }
    }

    /// The pairs that give this figure a fair difference, and the factor that makes a total over
    /// them stand for all.
    pub(super) fn fair_for(&self, query: &MetricQuery) -> (Self, f64) {
        if query.is_rate() {
            return (Self { own: self.own.clone(), others: self.others.clone() }, 1.0);
        }
        let level = self.level();
        let scale = self.own.len() as f64 / level.own.len().max(1) as f64;
        (level, if query.is_total() { scale } else { 1.0 })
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
                .map(|e| e.map(scaled)),
        }
    }
}

impl Measurement {
    /// `originals` is empty for the original itself.
    pub(super) fn of(
        variant: &Variant,
        runs: &[RunSummary],
        originals: &[RunSummary],
        queries: &[MetricQuery],
    ) -> Self {
        let (all, pairs) = (Vec::from_iter(runs), Pairs::all(runs, originals));
        let figure = |query: &MetricQuery| Estimate::of(query, &all, &pairs);
        let failure =
            |run: &RunSummary| Some(Failure { seed: run.seed, cause: run.failure.clone()? });
        let failures = Vec::from_iter(runs.iter().filter_map(failure));
        let cut_short = pairs.iter().filter(|(run, original)| run.is_cut_short(original));
        let mut expectations = overall(&variant.scenario, &all, 1.0);
        expectations.extend(fault_check(&variant.scenario, runs).failures());
        let may_fail = variant.scenario.overall().tolerate_failures();
        Self {
            values: variant.values.clone(),
            changes: variant.changes.clone(),
            passed: (may_fail || failures.is_empty()) && expectations.iter().all(|one| one.passed),
            pass_rate: figure(&MetricQuery::passed()),
            metrics: queries.iter().map(|query| (query.name.clone(), figure(query))).collect(),
            expectations,
            failures,
            gave_up: runs
                .iter()
                .filter(|run| run.passed() && run.outcome == Outcome::GaveUp)
                .count(),
            cut_short: cut_short
                .map(|(run, _)| Failure { seed: run.seed, cause: run.ending() })
                .collect(),
            compared: pairs.level().own.len(),
        }
    }
}

pub(super) fn fault_check<'a>(scenario: &'a Scenario, runs: &[RunSummary]) -> FaultCheck<'a> {
    FaultCheck::new(scenario, runs.iter().map(|run| run.faults.as_slice()))
}

/// Judges `[expect.overall]`, with totals multiplied by `scale`.
pub(super) fn overall(scenario: &Scenario, runs: &[&RunSummary], scale: f64) -> Vec<Expectation> {
    scenario.overall().judge_figures(|name| {
        let query = MetricQuery::find(scenario.vocabulary(), name).ok()?;
        Some(rounded(query.value(runs)? * if query.is_total() { scale } else { 1.0 }))
    })
}
