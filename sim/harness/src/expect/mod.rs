//! What a scenario says must hold, and whether it did.

mod comparison;
mod firmware;
mod keys;
mod matrix;
mod overall;
mod run;
mod verdict;

pub(crate) use keys::{of_a_run, section};
pub(crate) use overall::{OverallExpectations, RATE_PASSED};
pub(crate) use run::{Evidence, Expectations};

/// Keys that start with this hold over all the seeds together.
const OVERALL: &str = "overall.";
