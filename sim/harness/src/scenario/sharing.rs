//! Dealing scenarios and seeds out to shards, so that their verdicts together are the whole run's.

use std::cmp::Reverse;

use super::Scenario;
use crate::Shard;

/// This shard's scenarios, each on this shard's seeds, in the order given.
pub(crate) fn share_of(shard: Shard, scenarios: &[Scenario]) -> Vec<Scenario> {
    let own = shard.number() as usize - 1;
    let mut loads = vec![0; shard.count() as usize];
    let mut shares = vec![None; scenarios.len()];
    let mut order = Vec::from_iter(scenarios.iter().enumerate());
    order.sort_by_key(|(_, one)| (!one.is_judged_whole(), Reverse(one.seeds().count())));
    for (index, scenario) in order {
        let seeds = scenario.seeds();
        let handful = if scenario.is_judged_whole() { seeds.count() } else { 1 };
        let mut dealt = vec![0; loads.len()];
        for _ in 0..seeds.count() / handful {
            let lightest = (0..loads.len()).min_by_key(|&other| loads[other]).unwrap_or(own);
            loads[lightest] += handful;
            dealt[lightest] += handful;
        }
        let part = seeds.part(dealt[..own].iter().sum(), dealt[own]);
        shares[index] = part.map(|seeds| scenario.clone().with_seeds(seeds));
    }
    shares.into_iter().flatten().collect()
}

impl Scenario {
    /// Whether it has `[expect.overall]`, which no part of its seeds can stand in for.
    fn is_judged_whole(&self) -> bool {
        !self.plan.overall.is_empty()
    }
}
