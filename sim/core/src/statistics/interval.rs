//! Confidence intervals. The seed is the unit: turns of one game are not independent.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, Normal};

use super::t_critical;

/// The lower and upper ends of a confidence interval.
pub type Interval = [f64; 2];

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;
const RESAMPLES: usize = 1_000;

/// Student's t interval, for an estimate whose error is the mean of one term for each seed.
pub(crate) fn student(estimate: f64, terms: &[f64], confidence: f64) -> Option<Interval> {
    let count = terms.len() as f64;
    let t = t_critical(count - 1.0, confidence)?;
    let mean = terms.iter().sum::<f64>() / count;
    let variance = terms.iter().map(|term| (term - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let margin = t * (variance / count).sqrt();
    Some([estimate - margin, estimate + margin])
}

/// The 95 % Wilson interval for a proportion. Unlike Student's, it has a nonzero width when every
/// seed passes.
pub fn wilson(hits: usize, count: usize) -> Interval {
    let (hits, count) = (hits as f64, count as f64);
    let margin = Z * (hits * (count - hits) / count + Z * Z / 4.0).sqrt();
    [-margin, margin]
        .map(|margin| ((hits + Z * Z / 2.0 + margin) / (count + Z * Z)).clamp(0.0, 1.0))
}

/// The Bonett-Price interval for the difference of two proportions on the same seeds. `gained`
/// seeds count only towards the first, and `lost` seeds only towards the second.
pub(crate) fn paired_proportions(
    gained: usize,
    lost: usize,
    count: usize,
    confidence: f64,
) -> Interval {
    let count = count as f64 + 2.0;
    let [gained, lost] = [gained, lost].map(|seeds| (seeds as f64 + 1.0) / count);
    let z = Normal::standard().inverse_cdf((1.0 + confidence) / 2.0);
    let margin = z * ((gained + lost - (gained - lost).powi(2)) / count).sqrt();
    [-margin, margin].map(|margin| (gained - lost + margin).clamp(-1.0, 1.0))
}

/// The percentile bootstrap interval, for a statistic that is not a mean. `statistic` receives the
/// indices of the resampled seeds.
pub(crate) fn bootstrap(
    count: usize,
    confidence: f64,
    statistic: impl Fn(&[usize]) -> Option<f64>,
) -> Option<Interval> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut draw = || (0..count).map(|_| random.random_range(0..count)).collect::<Vec<_>>();
    let resamples = if count > 1 { RESAMPLES } else { 0 };
    let mut estimates: Vec<_> = (0..resamples).filter_map(|_| statistic(&draw())).collect();
    estimates.sort_by(f64::total_cmp);
    let tail = (estimates.len() as f64 * (1.0 - confidence) / 2.0) as usize;
    Some([*estimates.get(tail)?, estimates[estimates.len() - 1 - tail]])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn to_4(interval: Interval) -> Interval {
        interval.map(|end| (end * 1e4).round() / 1e4)
    }

    /// The differences of Student's sleep data, against SciPy's `ttest_1samp`.
    #[test]
    fn students_interval_is_scipys() {
        let gains = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4];
        assert_eq!(student(1.58, &gains, 0.95).map(to_4), Some([0.7001, 2.4599]));
        assert_eq!(student(1.58, &gains, 0.99).map(to_4), Some([0.3159, 2.8441]));
        assert_eq!(student(1.0, &[1.0], 0.95), None);
    }

    /// Against SciPy's `binomtest(k, n).proportion_ci(method="wilson")`.
    #[test]
    fn wilsons_interval_is_scipys() {
        assert_eq!(to_4(wilson(81, 263)), [0.2553, 0.3662]);
        assert_eq!(to_4(wilson(20, 20)), [0.8389, 1.0]);
    }
}
