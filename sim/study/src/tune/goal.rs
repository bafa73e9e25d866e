//! What counts as better, and what counts as passing.

use boardbench_core::{Expectation, MetricQuery, RATE_PASSED, RunSummary, Scenario, wilson};

use super::{Direction, RateBasis};
use crate::{
    measurement::{self, Measurement, Pairs},
    study::Variant,
};

const PASS_RATE: f64 = 0.95;
/// The default pass rate is not lowered to suit an original whose own rate may be below this.
const PASS_RATE_MIN: f64 = 0.5;

pub(super) struct Goal {
    pub query: MetricQuery,
    pub direction: Direction,
    pub pass_rate: f64,
}

/// The numbers of seeds that count against some settings.
#[derive(Debug, Clone, Copy)]
pub(super) struct BadSeeds {
    pub failed: usize,
    /// The seeds that passed only because the scenario allows what stopped them early.
    pub cut_short: usize,
    pub seeds: usize,
}

impl BadSeeds {
    pub(super) fn of(runs: &[RunSummary], originals: &[RunSummary]) -> Self {
        let pairs = Pairs::all(runs, originals);
        let passed = || pairs.iter().filter(|(run, _)| run.passed());
        let shorter = passed().filter(|(run, original)| run.is_cut_short(original)).count();
        let longer = passed().filter(|(run, other)| other.passed() && other.is_cut_short(run));
        // A random jam stops either side equally often, so only a clear surplus is due to the
        // settings.
        let longer = longer.count() as f64;
        let by_chance = (longer + 2.0 * longer.sqrt()) as usize;
        Self {
            failed: runs.iter().filter(|run| !run.passed()).count(),
            cut_short: shorter.saturating_sub(by_chance),
            seeds: runs.len(),
        }
    }

    pub(super) fn count(self) -> usize {
        self.failed + self.cut_short
    }
}

impl Goal {
    /// Chooses the required pass rate. The default is lowered if the original misses it, since a
    /// machine that sometimes jams whatever its settings could never reach it.
    pub(super) fn pass_rate(
        given: Option<f64>,
        scenario: &Scenario,
        originals: &[RunSummary],
    ) -> (f64, RateBasis) {
        let passed = originals.iter().filter(|run| run.passed()).count();
        let [least, _] = wilson(passed, originals.len());
        match (given, scenario.overall().pass_rate()) {
            (Some(rate), _) => (rate, RateBasis::Given),
            (None, Some(rate)) => (rate, RateBasis::Scenario),
            _ if least < PASS_RATE_MIN || passed as f64 >= PASS_RATE * originals.len() as f64 => {
                (PASS_RATE, RateBasis::Default)
            }
            _ => ((least * 20.0).floor() / 20.0, RateBasis::Original),
        }
    }

    /// The factor that turns the metric into one for which lower values are better.
    pub(super) fn sign(&self) -> f64 {
        if self.direction == Direction::Minimise { 1.0 } else { -1.0 }
    }

    /// The number of bad seeds that is allowed among `seeds`.
    pub(super) fn allowance(&self, seeds: usize) -> usize {
        ((1.0 - self.pass_rate) * seeds as f64 + 1e-9) as usize
    }

    /// Whether there are more bad seeds than chance explains at the required pass rate.
    pub(super) fn is_shown_to_fail(&self, bad: usize, seeds: usize) -> bool {
        bad > 0 && wilson(seeds - bad, seeds)[1] < self.pass_rate
    }

    /// Whether there are few enough bad seeds to show that the required pass rate is met.
    pub(super) fn is_shown_to_pass(&self, bad: usize, seeds: usize) -> bool {
        wilson(seeds - bad, seeds)[0] >= self.pass_rate
    }

    /// The fewest seeds that could show that the pass rate is met. No number can show 100 %.
    pub(super) fn seeds_to_show_passing(&self) -> Option<u64> {
        (1..=boardbench_core::limits::SEEDS).find(|&seeds| self.is_shown_to_pass(0, seeds as usize))
    }

    /// The metric of `runs` minus that of `others`, paired by seed.
    pub(super) fn difference(&self, runs: &[RunSummary], others: &[RunSummary]) -> Option<f64> {
        let (fair, scale) = Pairs::all(runs, others).fair_for(&self.query);
        Some(self.query.difference(&fair.own, &fair.others)? * scale)
    }

    /// Whether the whole interval of the difference is on the better side.
    pub(super) fn is_clearly_better(&self, measured: &Measurement) -> bool {
        let interval = measured.metrics[&self.query.name].difference_interval;
        interval.is_some_and(|ends| ends.iter().all(|end| end * self.sign() < 0.0))
    }

    /// Returns the reason to reject these runs, if there is one. Up to `allowance` seeds may be
    /// bad.
    pub(super) fn objection(
        &self,
        scenario: &Scenario,
        runs: &[RunSummary],
        originals: &[RunSummary],
        allowance: usize,
    ) -> Option<String> {
        let bad_seeds = BadSeeds::of(runs, originals);
        if bad_seeds.count() > allowance {
            return Some(Self::failure_reason(bad_seeds, runs));
        }
        overall(scenario, runs)
            .into_iter()
            .find(|expectation| !expectation.passed)
            .map(|unmet| unmet.key)
    }

    /// Names the first expectation that failed, or else says that games were cut short.
    pub(super) fn failure_reason(bad_seeds: BadSeeds, runs: &[RunSummary]) -> String {
        let failed = runs
            .iter()
            .find(|run| !run.passed())
            .filter(|_| bad_seeds.failed >= bad_seeds.cut_short);
        let reason = failed.and_then(|run| match run.failed_key.as_deref()? {
            // This key alone would not say which violation it was.
            "violations" => run.failure.as_deref(),
            key => Some(key),
        });
        reason.unwrap_or("games cut short").to_owned()
    }

    /// Measures a variant and judges it by this goal. `originals` is empty for the original itself.
    pub(super) fn measure(
        &self,
        variant: &Variant,
        runs: &[RunSummary],
        originals: &[RunSummary],
        queries: &[MetricQuery],
    ) -> Measurement {
        let (scenario, allowance) = (&variant.scenario, self.allowance(runs.len()));
        Measurement {
            passed: self.objection(scenario, runs, originals, allowance).is_none(),
            expectations: overall(scenario, runs),
            ..Measurement::of(variant, runs, originals, queries)
        }
    }
}

/// Judges `[expect.overall]` apart from its pass rate. Totals are scaled to the scenario's own
/// number of seeds.
pub(super) fn overall(scenario: &Scenario, runs: &[RunSummary]) -> Vec<Expectation> {
    let scale = scenario.seeds().count() as f64 / runs.len() as f64;
    let mut judged = measurement::overall(scenario, &runs.iter().collect::<Vec<_>>(), scale);
    judged.retain(|expectation| !expectation.key.ends_with(RATE_PASSED));
    judged
}

/// Whether an overall expectation fails across its metric's whole confidence interval, and so not
/// by chance.
pub(super) fn clearly_misses_overall(scenario: &Scenario, runs: &[RunSummary]) -> bool {
    let scale = scenario.seeds().count() as f64 / runs.len() as f64;
    let all: Vec<_> = runs.iter().collect();
    let [low, high] = [0, 1].map(|end| {
        scenario.overall().judge_values(|name| {
            let query = MetricQuery::find(scenario.vocabulary(), name).ok()?;
            Some(query.interval(&all)?[end] * if query.is_total() { scale } else { 1.0 })
        })
    });
    let fails_in =
        |ends: &[Expectation], key: &str| ends.iter().any(|end| end.key == key && !end.passed);
    overall(scenario, runs)
        .iter()
        .any(|found| !found.passed && fails_in(&low, &found.key) && fails_in(&high, &found.key))
}
