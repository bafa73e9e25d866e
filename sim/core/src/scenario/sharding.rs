//! Dividing scenarios and seeds among shards, so that together they give the whole run's verdict.

use std::cmp::Reverse;

use super::Scenario;
use crate::Shard;

impl Scenario {
    /// This shard's scenarios, each on this shard's seeds, in the order given.
    pub fn for_shard(shard: Shard, scenarios: &[Scenario], has_baseline: bool) -> Vec<Scenario> {
        // A scenario that is judged over all its seeds cannot be split.
        let is_judged_whole =
            |scenario: &Scenario| has_baseline || !scenario.plan.overall.is_empty();
        let own = shard.number() as usize - 1;
        let mut loads = vec![0; shard.count() as usize];
        let mut parts = vec![None; scenarios.len()];
        let mut order: Vec<_> = scenarios.iter().enumerate().collect();
        order.sort_by_key(|(_, scenario)| {
            (!is_judged_whole(scenario), Reverse(scenario.seeds().count()))
        });
        for (index, scenario) in order {
            let seeds = scenario.seeds();
            let batch = if is_judged_whole(scenario) { seeds.count() } else { 1 };
            let mut assigned = vec![0; loads.len()];
            for _ in 0..seeds.count() / batch {
                let lightest = (0..loads.len()).min_by_key(|&other| loads[other]).unwrap_or(own);
                loads[lightest] += batch;
                assigned[lightest] += batch;
            }
            let part = seeds.part(assigned[..own].iter().sum(), assigned[own]);
            parts[index] = part.map(|seeds| Scenario { seeds, ..scenario.clone() });
        }
        parts.into_iter().flatten().collect()
    }
}
