//! Comparing the search's finalists on further seeds, to show the trade-off and pick the winner.

use boardbench_config::ScenarioError;
use boardbench_core::{MetricQuery, Seeds};

use super::{
    TradeOff,
    search::{Candidate, Search},
};

/// The number of finalists, not counting the original.
pub(super) const FINALISTS: usize = 5;
/// How many places are kept for candidates that had a better metric but were rejected.
const REJECTED_FINALISTS: usize = 2;

impl Search<'_> {
    /// Returns the trade-off and the winner. There is no winner if the original is best or if
    /// nothing passes.
    pub(super) fn compare_finalists(
        &self,
        seeds: Seeds,
        queries: &[MetricQuery],
    ) -> Result<(TradeOff, Option<Candidate>), ScenarioError> {
        let entrants: Vec<_> = [0]
            .into_iter()
            .chain(self.finalists())
            .filter_map(|n| Some((&self.candidates[n], self.candidates[n].variant.as_ref()?)))
            .collect();
        let variants: Vec<_> = entrants.iter().map(|&(_, variant)| variant).collect();
        let runs = self.runner.run(&variants, seeds.range())?;

        let goal = self.goal;
        let measure = |n: usize, originals| goal.measure(variants[n], &runs[n], originals, queries);
        let mut finalists: Vec<_> = (1..runs.len()).map(|n| measure(n, &runs[0])).collect();
        let rank = |value: Option<f64>| value.map_or(f64::INFINITY, |value| value * goal.sign());
        finalists.sort_by(|a, b| rank(a.metrics[0].value).total_cmp(&rank(b.metrics[0].value)));
        let trade_off = TradeOff { seeds, original: measure(0, &[]), finalists };

        // Finalists that ran on every seed of the search are judged on all their runs together.
        let originals = [self.candidates[0].runs.as_slice(), &runs[0]].concat();
        let pooled = entrants.iter().zip(&runs).filter_map(|(&(candidate, variant), more)| {
            let runs = [candidate.runs.as_slice(), more].concat();
            let allowance = goal.allowance(runs.len());
            let passes = runs.len() == originals.len()
                && goal.objection(&variant.scenario, &runs, &originals, allowance).is_none();
            let (point, variant) = (candidate.point.clone(), Some(variant.clone()));
            passes.then_some(Candidate { point, variant, runs, objection: None })
        });
        let best = pooled
            .reduce(|best, next| if self.lag_behind(&next, &best) < 0.0 { next } else { best });
        Ok((trade_off, best.filter(|best| best.point.iter().any(Option::is_some))))
    }

    /// Picks the most recent leaders, then the best and the median of the rejected candidates that
    /// had a better metric, and then whatever ranks next.
    fn finalists(&self) -> Vec<usize> {
        let is_usable = |&n: &usize| n != 0 && self.candidates[n].variant.is_some();
        let ranked: Vec<_> = self.ranked().into_iter().filter(is_usable).collect();
        let is_rejected_but_better =
            |&n: &usize| self.candidates[n].objection.is_some() && self.lag(n) < 0.0;
        // A candidate that failed on every seed shows no trade-off.
        let has_passed = |&n: &usize| self.candidates[n].runs.iter().any(|run| run.passed());
        let mut rejected: Vec<_> =
            ranked.iter().copied().filter(is_rejected_but_better).filter(has_passed).collect();
        rejected.sort_by(|&a, &b| self.lag(a).total_cmp(&self.lag(b)));
        let rejected = (0..REJECTED_FINALISTS)
            .filter_map(|n| rejected.get(n * rejected.len() / REJECTED_FINALISTS).copied());

        let leaders = || self.leaders.iter().rev().copied().filter(is_usable);
        let wanted = leaders()
            .take(FINALISTS - REJECTED_FINALISTS)
            .chain(rejected)
            .chain(leaders())
            .chain(ranked);
        wanted.collect::<indexmap::IndexSet<_>>().into_iter().take(FINALISTS).collect()
    }
}
