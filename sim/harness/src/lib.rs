//! Runs boardbench scenarios: firmware on a simulated machine, against a simulated human, judged
//! by a referee who sees the physical truth. It prints nothing.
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
mod console;
mod document;
mod event;
mod event_limit;
mod executable;
mod expect;
mod firmware;
mod gantry;
mod input;
mod limits;
mod lockstep;
mod metrics;
mod nxt;
mod pace;
mod record;
mod result;
mod rig;
mod robotc;
mod scenario;
mod schema;
mod shard;
mod simulation;
mod statistics;
mod stored;
mod student;
mod suite;
mod transcript;
mod wall_clock;

// What only the `boardbench` command needs. None of it is promised: any release may change it.
#[doc(hidden)]
pub mod fitting;
#[doc(hidden)]
pub mod recording;
#[doc(hidden)]
pub mod serial;
#[doc(hidden)]
pub mod tuning;

pub use baseline::{Baseline, ChangedSetting, Comparison, MovedMetric, Parting, Threshold};
pub use boardbench_rig::console::{Dots, Finding, FindingKind, Picture};
pub use console::{SimulatedConsole, SimulatedCpu, SimulatedInput, SimulatedOutput};
pub use document::ScenarioError;
pub use event::{Event, EventKind};
pub use input::{Fault, Input, Key};
pub use metrics::Metrics;
pub use nxt::SimulatedBrick;
pub use record::{Disc, Outcome, Placement, ScanReading, Turn, Violation, ViolationKind};
pub use result::{Expectation, InputError, Report, RunResult, ScenarioResult};
pub use robotc::{BareEnd, BareResult, BareRun, FunctionProfile};
pub use scenario::{Loader, Scenario, Seeds};
pub use shard::Shard;
pub use simulation::Simulation;
pub use suite::Suite;
