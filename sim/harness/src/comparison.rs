//! How a scenario differs from its baseline, as the JSON report spells it.

use serde::Serialize;
use serde_json::Value;

/// How one scenario differs from the baseline, on the seeds that both have.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// Its path in the baseline; none if that does not have it.
    pub scenario: Option<String>,
    /// How many seeds both have.
    pub seeds: usize,
    /// The settings that differ.
    pub settings: Vec<ChangedSetting>,
    /// The metrics that moved.
    pub metrics: Vec<MovedMetric>,
    /// One for each seed that ran differently.
    pub partings: Vec<Divergence>,
}

/// A setting that is not as it was.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ChangedSetting {
    /// Its dotted key.
    pub key: String,
    /// In the baseline; null if it had none.
    pub old: Value,
    /// Now.
    pub new: Value,
}

/// A figure that is not as it was.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct MovedMetric {
    /// Such as `scan.time.mean`.
    pub name: String,
    /// In the baseline; none if it had no samples.
    pub old: Option<f64>,
    /// Now.
    pub new: Option<f64>,
    /// Whether it is worse by more than its threshold, and by more than chance explains.
    pub is_regression: bool,
    /// The 97.5 % interval of the difference, seed for seed. Only a figure past its threshold has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// If it is past its threshold and that may be chance, about how many seeds would settle it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seeds_to_settle: Option<u64>,
    /// Both with their unit, and the change.
    pub message: String,
}

/// A seed that ran differently from the baseline.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Divergence {
    /// The seed.
    pub seed: u64,
    /// The first turn with any difference, 0 for the opening. None if the turns are all alike.
    pub turn: Option<u32>,
    /// That difference.
    pub message: String,
    /// The first turn with another move, if there is one.
    pub moves_turn: Option<u32>,
    /// Those moves.
    pub moves_message: Option<String>,
}
