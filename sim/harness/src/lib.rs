//! Runs boardbench scenarios from Rust. A scenario puts firmware on a simulated machine against a
//! simulated human, and a referee judges what physically happens. This crate prints nothing.
//!
//! Load a [`Scenario`] and run one seed to get a [`RunResult`]. To run many scenarios and seeds in
//! parallel, add them to a [`Suite`], which returns a [`Report`]. A [`Loader`] overrides settings,
//! and a [`Baseline`] compares the results with earlier ones. To test your own firmware, see
//! [`Scenario::with_gantry_firmware`] and [`Scenario::with_console_firmware`].
//!
//! ```
//! use boardbench_harness::{Outcome, Scenario};
//!
//! let scenario = Scenario::parse(
//!     r#"
//!     rig = "gantry"
//!     hardware.preset = "ideal"
//!     human.moves = ["e6"]
//!     expect.scan.time.max = "< 20 s"
//!     "#,
//! )?;
//! let run = scenario.run(1);
//! assert!(run.passed);
//! assert_eq!(run.outcome, Outcome::Unfinished);
//! assert_eq!(run.turns[0].robot, "d4".parse().ok());
//! # Ok::<(), boardbench_harness::ScenarioError>(())
//! ```

mod baseline;
mod comparison;
mod loader;
mod one_run;
mod report;
mod scenario;
mod suite;

pub use baseline::{Baseline, Threshold};
pub use boardbench_config::ScenarioError;
pub use boardbench_console::{SimulatedConsole, SimulatedCpu, SimulatedInput, SimulatedOutput};
pub use boardbench_core::{
    Disc, Dots, Event, EventKind, Expectation, Finding, FindingKind, FunctionProfile, Key, Metrics,
    Outcome, Picture, Placement, Printed, RunResult, ScanReading, Seeds, Shard, SourceLine,
    TaskStack, Turn, Variable, Violation, ViolationKind,
};
pub use boardbench_nxt::SimulatedBrick;
pub use boardbench_robotc::{Coverage, FileCoverage};
pub use comparison::{ChangedSetting, Comparison, Divergence, MovedMetric};
pub use loader::Loader;
pub use report::{InputError, Report, ScenarioResult};
pub use scenario::Scenario;
pub use suite::Suite;

/// The list of rigs. A new rig is added here.
const RIGS: &[boardbench_core::RigKind] =
    &[boardbench_gantry::RIG, boardbench_console::RIG, boardbench_brick::RIG];

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use strum::VariantNames;

    use super::*;

    #[test]
    fn the_rigs_between_them_name_every_event_and_no_other() {
        let named: BTreeSet<_> = RIGS.iter().flat_map(|rig| (rig.vocabulary)().events).collect();
        assert_eq!(named, EventKind::VARIANTS.iter().collect());
    }
}
