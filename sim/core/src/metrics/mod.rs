//! What is measured in a run, and the statistics that are computed from it.

mod digits;
mod measures;
mod metric;
mod series;
mod values;

pub(crate) use digits::format_against;
pub use digits::{format_apart, format_value};
pub use measures::Measures;
pub use metric::{Better, Metric, Shape};
pub(crate) use metric::{Scope, statistic_names};
pub use series::Series;
pub(crate) use series::Statistic;
pub(crate) use values::NO_SAMPLES;
pub use values::{Metrics, json_number, rounded};
