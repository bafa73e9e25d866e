//! How a tuning's runs and seeds are shared out.

use boardbench_config::ScenarioError;
use boardbench_core::Seeds;

use super::finalists::FINALISTS;
use crate::limits;

/// With fewer, a stage would be left a single seed.
const RUNS_MIN: u64 = 200;
/// From the first seed of one stage to that of the next. It keeps fresh seeds apart from those of
/// the sweeps that a user has looked at, too.
const STAGE_APART: u64 = 100_000;
/// The part of the runs that tries the winner on other hardware.
pub(super) const DOUBTS_PER_CENT: u64 = 20;

pub(super) struct Stages {
    pub total: u64,
    pub search_runs: u64,
    pub search: Seeds,
    pub play_off: Seeds,
    pub confirmation: Seeds,
    /// The first seed, and the runs for all cases together.
    pub doubts: (u64, u64),
}

impl Stages {
    pub(super) fn new(total: u64, seed: u64) -> Result<Self, ScenarioError> {
        if !(RUNS_MIN..=limits::RUNS).contains(&total) {
            let most = limits::RUNS;
            return Err(ScenarioError::new(format!("--runs must be from {RUNS_MIN} to {most}")));
        }
        if seed > u64::MAX - 4 * STAGE_APART {
            return Err(ScenarioError::new("--seed leaves no room for the seeds after it"));
        }
        let per_cent = |share: u64| total * share / 100;
        Ok(Self {
            total,
            search_runs: per_cent(50),
            // Each leader takes all of these, so a larger budget must also buy more leaders.
            search: Seeds::starting(seed, (total / 30).min((total * 11 / 5).isqrt())),
            play_off: Seeds::starting(seed + STAGE_APART, per_cent(16) / (FINALISTS as u64 + 1)),
            confirmation: Seeds::starting(seed + 2 * STAGE_APART, per_cent(14) / 2),
            doubts: (seed + 3 * STAGE_APART, per_cent(DOUBTS_PER_CENT)),
        })
    }
}
