//! The search's best and boldest on further seeds, which show the trade-off and pick the winner.

use boardbench_config::ScenarioError;
use boardbench_core::{MetricQuery, Seeds};

use super::{
    TradeOff,
    search::{Candidate, Search},
};

/// Besides the original.
pub(super) const FINALISTS: usize = 5;
const BOLDER: usize = 2;

impl Search<'_> {
    /// The winner is none if the original is best, or nothing holds.
    pub(super) fn play_off(
        &self,
        seeds: Seeds,
        queries: &[MetricQuery],
    ) -> Result<(TradeOff, Option<Candidate>), ScenarioError> {
        let entrants = Vec::from_iter(
            [0].into_iter()
                .chain(self.finalists())
                .filter_map(|n| Some((&self.candidates[n], self.candidates[n].variant.as_ref()?))),
        );
        let variants = Vec::from_iter(entrants.iter().map(|&(_, variant)| variant));
        let runs = self.runner.run(&variants, seeds.range())?;

        let goal = self.goal;
        let measure = |n: usize, originals| goal.measure(variants[n], &runs[n], originals, queries);
        let mut finalists = Vec::from_iter((1..runs.len()).map(|n| measure(n, &runs[0])));
        let rank = |value: Option<f64>| value.map_or(f64::INFINITY, |value| value * goal.sign());
        finalists.sort_by(|a, b| rank(a.metrics[0].value).total_cmp(&rank(b.metrics[0].value)));
        let trade_off = TradeOff { seeds, original: measure(0, &[]), finalists };

        // Those that had every seed of the search are judged on all their runs together.
        let originals = [self.candidates[0].runs.as_slice(), &runs[0]].concat();
        let pooled = entrants.iter().zip(&runs).filter_map(|(&(candidate, variant), more)| {
            let runs = [candidate.runs.as_slice(), more].concat();
            let allowance = goal.allowance(runs.len());
            let holds = runs.len() == originals.len()
                && goal.objection(&variant.scenario, &runs, &originals, allowance).is_none();
            let (point, variant) = (candidate.point.clone(), Some(variant.clone()));
            holds.then_some(Candidate { point, variant, runs, objection: None })
        });
        let best = pooled
            .reduce(|best, next| if self.lag_behind(&next, &best) < 0.0 { next } else { best });
        Ok((trade_off, best.filter(|best| best.point.iter().any(Option::is_some))))
    }

    /// The last leaders; the boldest and a middling one of those that looked better still but were
    /// turned down; and then whatever ranks next.
    fn finalists(&self) -> Vec<usize> {
        let is_usable = |&n: &usize| n != 0 && self.candidates[n].variant.is_some();
        let ranked = Vec::from_iter(self.ranked().into_iter().filter(is_usable));
        let is_bolder = |&n: &usize| self.candidates[n].objection.is_some() && self.lag(n) < 0.0;
        // One that failed every time shows no trade.
        let has_passed = |&n: &usize| self.candidates[n].runs.iter().any(|run| run.passed());
        let mut bolder =
            Vec::from_iter(ranked.iter().copied().filter(is_bolder).filter(has_passed));
        bolder.sort_by(|&a, &b| self.lag(a).total_cmp(&self.lag(b)));
        let bolder = (0..BOLDER).filter_map(|n| bolder.get(n * bolder.len() / BOLDER).copied());

        let leaders = || self.leaders.iter().rev().copied().filter(is_usable);
        let wanted =
            leaders().take(FINALISTS - BOLDER).chain(bolder).chain(leaders()).chain(ranked);
        indexmap::IndexSet::<usize>::from_iter(wanted).into_iter().take(FINALISTS).collect()
    }
}
