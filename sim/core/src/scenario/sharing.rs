//! Dealing scenarios and seeds out to shards, so that their verdicts together are the whole run's.

use std::cmp::Reverse;

use super::Scenario;
use crate::Shard;

impl Scenario {
    /// This shard's scenarios, each on this shard's seeds, in the order given.
    pub fn share_of(shard: Shard, scenarios: &[Scenario], has_baseline: bool) -> Vec<Scenario> {
        // No part of its seeds can stand in for a scenario that is judged over all of them.
        let is_judged_whole = |one: &Scenario| has_baseline || !one.plan.overall.is_empty();
        let own = shard.number() as usize - 1;
        let mut loads = vec![0; shard.count() as usize];
        let mut shares = vec![None; scenarios.len()];
        let mut order = Vec::from_iter(scenarios.iter().enumerate());
        order.sort_by_key(|(_, one)| (!is_judged_whole(one), Reverse(one.seeds().count())));
        for (index, scenario) in order {
            let seeds = scenario.seeds();
            let handful = if is_judged_whole(scenario) { seeds.count() } else { 1 };
            let mut dealt = vec![0; loads.len()];
            for _ in 0..seeds.count() / handful {
                let lightest = (0..loads.len()).min_by_key(|&other| loads[other]).unwrap_or(own);
                loads[lightest] += handful;
                dealt[lightest] += handful;
            }
            let part = seeds.part(dealt[..own].iter().sum(), dealt[own]);
            shares[index] = part.map(|seeds| Scenario { seeds, ..scenario.clone() });
        }
        shares.into_iter().flatten().collect()
    }
}
