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

pub use self::csv::csv;
pub use document::Document;
pub use fit::fit;
pub use sweep::sweep;
pub use tune::{tune, verdict};
