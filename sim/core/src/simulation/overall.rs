//! Judging all the runs of a scenario together.

use crate::{Expectation, FaultCheck, Metrics, RunResult, Scenario};

/// The results over all the runs of a scenario.
pub struct Overall {
    /// The pooled metrics, and the rates.
    pub metrics: Metrics,
    /// The results of `[expect.overall]`, and a failure for each fault that was never due.
    pub expectations: Vec<Expectation>,
    /// A warning for each fault whose `chance` never came up.
    pub warnings: Vec<String>,
}

impl Scenario {
    /// Judges the runs of its seeds together.
    pub fn judge_overall(&self, runs: &[RunResult]) -> Overall {
        let (metrics, mut expectations) = self.overall().judge(self.rig(), runs);
        let mut faults = FaultCheck::new(self, runs.iter().map(|run| run.faults.as_slice()));
        // A shard fails a fault only if the whole command would, so it tries the other shards'
        // seeds.
        for seed in self.all_seeds.range().filter(|seed| !self.seeds().range().contains(seed)) {
            if faults.failures().is_empty() {
                break;
            }
            faults.add(&self.run(seed).faults);
        }
        expectations.extend(faults.failures());
        Overall { metrics, expectations, warnings: faults.warnings() }
    }
}
