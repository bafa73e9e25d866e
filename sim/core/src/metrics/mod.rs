//! What is measured in a run, and the figures that are worked out from it.

mod figures;
mod measures;
mod metric;
mod series;

pub(crate) use figures::NO_SAMPLES;
pub use figures::{Metrics, figure_text, json_number, rounded};
pub use measures::Measures;
pub use metric::{Better, Metric, Shape};
pub(crate) use metric::{Scope, figure_names};
pub use series::Series;
pub(crate) use series::Statistic;
