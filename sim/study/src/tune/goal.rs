//! What counts as better, and what as holding.

use boardbench_core::{Expectation, MetricQuery, RATE_PASSED, RunSummary, Scenario, wilson};

use super::{Direction, RateBasis};
use crate::{
    measurement::{self, Measurement, Pairs},
    study::Variant,
};

const PASS_RATE: f64 = 0.95;
/// The default never follows the original below this.
const PASS_RATE_MIN: f64 = 0.5;

pub(super) struct Goal {
    pub query: MetricQuery,
    pub direction: Direction,
    pub pass_rate: f64,
}

/// The seeds that count against some settings.
#[derive(Debug, Clone, Copy)]
pub(super) struct Trouble {
    pub failed: usize,
    /// Those that passed only because the scenario allows what stopped them.
    pub cut_short: usize,
    pub seeds: usize,
}

impl Trouble {
    pub(super) fn of(runs: &[RunSummary], originals: &[RunSummary]) -> Self {
        let pairs = Pairs::all(runs, originals);
        let passed = || pairs.iter().filter(|(run, _)| run.passed());
        let shorter = passed().filter(|(run, original)| run.is_cut_short(original)).count();
        let longer = passed().filter(|(run, other)| other.passed() && other.is_cut_short(run));
        // A chance jam stops either side as often, so only a clear surplus is the settings' doing.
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
    /// A machine that jams now and then whatever its settings would put the default out of reach.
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

    /// Multiplied by this, less is better.
    pub(super) fn sign(&self) -> f64 {
        if self.direction == Direction::Minimise { 1.0 } else { -1.0 }
    }

    /// How many of so many seeds may go wrong.
    pub(super) fn allowance(&self, seeds: usize) -> usize {
        ((1.0 - self.pass_rate) * seeds as f64 + 1e-9) as usize
    }

    /// Whether so many bad seeds are more than bad luck at the rate that is asked for.
    pub(super) fn is_beyond_luck(&self, bad: usize, seeds: usize) -> bool {
        bad > 0 && wilson(seeds - bad, seeds)[1] < self.pass_rate
    }

    /// Whether so few bad seeds show that the rate which is asked for is met.
    pub(super) fn is_shown_to_pass(&self, bad: usize, seeds: usize) -> bool {
        wilson(seeds - bad, seeds)[0] >= self.pass_rate
    }

    /// The fewest seeds that could show so, if all passed. None can show a rate of 100 %.
    pub(super) fn seeds_to_show_passing(&self) -> Option<u64> {
        (1..=boardbench_core::limits::SEEDS).find(|&seeds| self.is_shown_to_pass(0, seeds as usize))
    }

    /// The metric less that of `others`, seed for seed.
    pub(super) fn difference(&self, runs: &[RunSummary], others: &[RunSummary]) -> Option<f64> {
        let (fair, scale) = Pairs::all(runs, others).fair_for(&self.query);
        Some(self.query.difference(&fair.own, &fair.others)? * scale)
    }

    /// Whether the whole interval of the difference is on the better side.
    pub(super) fn is_clearly_better(&self, measured: &Measurement) -> bool {
        let interval = measured.metrics[&self.query.name].difference_interval;
        interval.is_some_and(|ends| ends.iter().all(|end| end * self.sign() < 0.0))
    }

    /// Why these runs do not hold, if more than `allowance` of them may not go wrong.
    pub(super) fn objection(
        &self,
        scenario: &Scenario,
        runs: &[RunSummary],
        originals: &[RunSummary],
        allowance: usize,
    ) -> Option<String> {
        let trouble = Trouble::of(runs, originals);
        if trouble.count() > allowance {
            return Some(Self::complaint(trouble, runs));
        }
        overall(scenario, runs).into_iter().find(|one| !one.passed).map(|one| one.key)
    }

    /// The key of the first expectation to fail, or else that games were cut short.
    pub(super) fn complaint(trouble: Trouble, runs: &[RunSummary]) -> String {
        let failure = runs.iter().find_map(|run| run.failure.clone());
        match failure.filter(|_| trouble.failed >= trouble.cut_short) {
            Some(cause) if cause.starts_with("violations") => cause,
            Some(cause) => cause.split(": ").next().unwrap_or_default().to_owned(),
            None => "games cut short".to_owned(),
        }
    }

    /// A measurement that is judged by this goal. `originals` is empty for the original itself.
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

/// `[expect.overall]` without its pass rate, and with totals as on the scenario's own seeds.
pub(super) fn overall(scenario: &Scenario, runs: &[RunSummary]) -> Vec<Expectation> {
    let scale = scenario.seeds().count() as f64 / runs.len() as f64;
    let mut judged = measurement::overall(scenario, &Vec::from_iter(runs), scale);
    judged.retain(|one| !one.key.ends_with(RATE_PASSED));
    judged
}

/// Whether one of those fails over the whole interval of its figure, and so not by chance.
pub(super) fn clearly_misses_overall(scenario: &Scenario, runs: &[RunSummary]) -> bool {
    let scale = scenario.seeds().count() as f64 / runs.len() as f64;
    let all: Vec<_> = runs.iter().collect();
    let [low, high] = [0, 1].map(|end| {
        scenario.overall().judge_figures(|name| {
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
