//! Estimated values with their margins of error.

use boardbench_core::{CONFIDENCE, t_critical};
use serde::Serialize;

/// An estimated value with its 95 % confidence interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    /// The best estimate.
    pub value: f64,
    /// Half the width of the confidence interval.
    pub margin: f64,
}

impl Estimate {
    /// Estimates the mean of the samples.
    pub(super) fn of_mean(samples: &[f64]) -> Self {
        let count = samples.len() as f64;
        let value = samples.iter().sum::<f64>() / count;
        let squares = samples.iter().map(|sample| (sample - value).powi(2)).sum::<f64>();
        Self {
            value,
            margin: t_value(count - 1.0) * (squares / (count - 1.0).max(1.0) / count).sqrt(),
        }
    }

    pub(super) fn scaled(self, factor: f64) -> Self {
        Self { value: self.value * factor, margin: self.margin * factor }
    }
}

/// Student's t value: the number of standard errors in a margin.
pub(super) fn t_value(freedom: f64) -> f64 {
    t_critical(freedom.max(1.0), CONFIDENCE).unwrap_or(f64::INFINITY)
}

pub(super) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
