//! The reports of `sweep`, `tune` and `fit`.

mod csv;
mod document;
mod figures;
mod fit;
mod places;
mod sweep;
mod sweep_charts;
mod troubles;
mod tune;
mod tune_charts;

pub(crate) use self::csv::csv;
use document::Document;
pub(crate) use fit::fit;
pub(crate) use places::Reports;
pub(crate) use sweep::sweep;
pub(crate) use tune::{tune, verdict};
