//! Statistics over many seeds, with confidence intervals. Baselines, `sweep` and `tune` share
//! these.

mod interval;
mod query;
mod student;
mod summary;

pub use interval::{Interval, wilson};
pub use query::{MetricName, MetricQuery, RATE_PASSED};
pub use student::{CONFIDENCE, t_critical};
pub use summary::RunSummary;
