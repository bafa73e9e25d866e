//! What a scenario expects, and whether it came true.

mod keys;
mod overall;
mod run;

pub use keys::expect_section;
pub(crate) use keys::of_a_run;
pub use overall::OverallExpectations;
pub(crate) use run::Expectations;

/// Keys that start with this are about all the seeds together.
const OVERALL: &str = "overall.";
