//! Student's distribution, for intervals of 95 % confidence.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The standard errors from an estimate to each end of its interval. None with no freedom.
pub(crate) fn standard_errors(freedom: f64) -> Option<f64> {
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975))
}
