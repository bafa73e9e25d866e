//! How a scenario differs from its baseline. The field names are those of the JSON report.

use serde::Serialize;
use serde_json::Value;

/// How one scenario differs from the baseline, on the seeds that both have.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The scenario's path in the baseline, or `None` if the baseline does not have it.
    pub scenario: Option<String>,
    /// The number of seeds that both have.
    pub seeds: usize,
    /// The settings that differ.
    pub settings: Vec<ChangedSetting>,
    /// The metrics that changed.
    pub metrics: Vec<MovedMetric>,
    /// Where each seed that ran differently diverges from the baseline.
    pub partings: Vec<Divergence>,
}

/// A setting whose value differs from the baseline's.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ChangedSetting {
    /// The setting's dotted key.
    pub key: String,
    /// The value in the baseline, or null if it had none.
    pub old: Value,
    /// The current value, or null if there is none.
    pub new: Value,
}

/// A metric whose value differs from the baseline's.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct MovedMetric {
    /// The metric's name, such as `scan.time.mean`.
    pub name: String,
    /// The value in the baseline, or `None` if it had no samples.
    pub old: Option<f64>,
    /// The current value, or `None` if there are no samples.
    pub new: Option<f64>,
    /// Whether it is worse by more than its threshold, and by more than chance explains.
    pub is_regression: bool,
    /// The 97.5 % confidence interval of the difference, paired by seed. It is given only for a
    /// metric that exceeds its threshold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// Roughly how many seeds would decide the matter, if the metric exceeds its threshold but
    /// chance could explain that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seeds_to_settle: Option<u64>,
    /// The old and new values with their unit, and the relative change.
    pub message: String,
}

/// Where the run of one seed diverges from the same seed in the baseline.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Divergence {
    /// The seed.
    pub seed: u64,
    /// The first turn in which anything differs, even if only the timing. The opening is turn 0. It
    /// is `None` if all the turns are the same.
    pub turn: Option<u32>,
    /// A description of the first difference.
    pub message: String,
    /// The first turn in which a different move was played, if there is one.
    pub moves_turn: Option<u32>,
    /// A description of the moves that differ in that turn.
    pub moves_message: Option<String>,
}
