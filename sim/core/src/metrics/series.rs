//! The one place where samples are pooled: over a run, or over any set of seeds.

use serde::{Deserialize, Serialize};

/// The samples that one metric has in one run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Series {
    /// The number of samples.
    pub count: usize,
    /// The sum of the samples.
    pub sum: f64,
    /// The lowest sample, or 0 if there is none.
    pub min: f64,
    /// The highest sample, or 0 if there is none.
    pub max: f64,
    /// The samples themselves, which only a percentile needs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub samples: Vec<f64>,
}

impl Series {
    /// The series of these samples. They are sorted, so that their order cannot change the sum.
    pub fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let [min, max] = [samples.first(), samples.last()].map(|end| end.copied().unwrap_or(0.0));
        let sum = samples.iter().fold(0.0, |sum, sample| sum + sample);
        Self { count: samples.len(), sum, min, max, samples }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Statistic {
    Sum,
    Mean,
    P95,
    Min,
    Max,
    Count,
}

impl Statistic {
    /// Computes the statistic over all the samples of these series. None if it is undefined because
    /// there are no samples.
    pub(crate) fn pool<'a>(self, all: impl Iterator<Item = &'a Series> + Clone) -> Option<f64> {
        let all = all.filter(|series| series.count > 0);
        let sum = all.clone().fold(0.0, |sum, series| sum + series.sum);
        let count: usize = all.clone().map(|series| series.count).sum();
        match self {
            Self::Sum => Some(sum),
            Self::Count => Some(count as f64),
            Self::Mean => (count > 0).then(|| sum / count as f64),
            Self::Min => all.map(|series| series.min).reduce(f64::min),
            Self::Max => all.map(|series| series.max).reduce(f64::max),
            Self::P95 => {
                let mut samples: Vec<f64> =
                    all.flat_map(|series| &series.samples).copied().collect();
                // The nearest rank is always a value that occurred.
                let rank = (samples.len() * 95).div_ceil(100).checked_sub(1)?;
                Some(*samples.select_nth_unstable_by(rank, f64::total_cmp).1)
            }
        }
    }
}
