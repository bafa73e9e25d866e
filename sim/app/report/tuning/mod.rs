//! The reports of `sweep`, `tune` and `fit`.

mod csv;
mod document;
mod failed_seeds;
mod fit;
mod format;
mod sweep;
mod sweep_charts;
mod tune;
mod tune_charts;

pub(crate) use self::csv::csv;
pub(crate) use document::Document;
pub(crate) use fit::fit;
pub(crate) use sweep::sweep;
pub(crate) use tune::{tune, verdict};
