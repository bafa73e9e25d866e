//! What a scenario says must hold, and whether it did.

mod comparison;
mod overall;
mod run;

pub(crate) use overall::OverallExpectations;
pub(crate) use run::Expectations;

/// Keys that start with this hold over all the seeds together.
const OVERALL: &str = "overall.";
