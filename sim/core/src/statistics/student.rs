//! Student's distribution, for confidence intervals.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The default confidence level of an interval.
pub const CONFIDENCE: f64 = 0.95;

/// The critical value of Student's t: the number of standard errors from an estimate to each end of
/// its interval. None if there are no degrees of freedom.
pub fn t_critical(freedom: f64, confidence: f64) -> Option<f64> {
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf((1.0 + confidence) / 2.0))
}
