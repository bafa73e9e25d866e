//! How a tuning's runs and seeds are divided among its stages.

use boardbench_config::ScenarioError;
use boardbench_core::Seeds;

use super::finalists::FINALISTS;
use crate::limits;

/// The fewest runs. With fewer, a stage would have only one seed.
const RUNS_MIN: u64 = 200;
/// The distance between the first seeds of consecutive stages. It also keeps the fresh seeds apart
/// from those of any sweep that the user has already seen.
const STAGE_SEED_GAP: u64 = 100_000;
/// The percentage of the runs that goes to the sensitivity check.
pub(super) const SENSITIVITY_PER_CENT: u64 = 20;

pub(super) struct Stages {
    pub total: u64,
    pub search_runs: u64,
    pub search: Seeds,
    pub finalists: Seeds,
    pub confirmation: Seeds,
    /// The sensitivity check's first seed, and its runs for all cases together.
    pub sensitivity: (u64, u64),
}

impl Stages {
    pub(super) fn new(total: u64, seed: u64) -> Result<Self, ScenarioError> {
        if !(RUNS_MIN..=limits::RUNS).contains(&total) {
            let most = limits::RUNS;
            return Err(ScenarioError::new(format!("--runs must be from {RUNS_MIN} to {most}")));
        }
        if seed > u64::MAX - 4 * STAGE_SEED_GAP {
            return Err(ScenarioError::new("--seed leaves no room for the seeds after it"));
        }
        let per_cent = |per_cent: u64| total * per_cent / 100;
        Ok(Self {
            total,
            search_runs: per_cent(50),
            // Each leader runs on all of these seeds. They grow more slowly than the budget, so
            // that a larger budget also allows more leaders.
            search: Seeds::starting(seed, (total / 30).min((total * 11 / 5).isqrt())),
            finalists: Seeds::starting(
                seed + STAGE_SEED_GAP,
                per_cent(16) / (FINALISTS as u64 + 1),
            ),
            confirmation: Seeds::starting(seed + 2 * STAGE_SEED_GAP, per_cent(14) / 2),
            sensitivity: (seed + 3 * STAGE_SEED_GAP, per_cent(SENSITIVITY_PER_CENT)),
        })
    }
}
