//! Figures over many seeds, and how sure they are. Baselines, `sweep` and `tune` share these.

mod gauge;
mod interval;
mod summary;

pub(crate) use gauge::Gauge;
pub use gauge::MetricName;
pub(crate) use interval::{Interval, wilson};
pub(crate) use summary::{Series, Summary};
