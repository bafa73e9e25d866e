//! What all rigs have in common: scenarios, events, metrics, faults, scripts, expectations, a run
//! and its recording. A machine plugs in as a [`RigKind`], and this crate names no machine.
//!
//! This crate is internal to boardbench, and its API may change in any release.

mod axis;
mod comparison;
mod ending;
mod event;
mod expect;
mod expectation;
mod failure;
mod fault;
mod finding;
pub mod firmware;
mod input;
pub mod limits;
mod metrics;
mod pace;
mod picture;
mod record;
mod recording;
mod result;
mod rig;
mod scenario;
mod seeds;
mod shard;
mod simulation;
mod source;
mod statistics;
mod tape;

pub use axis::Axis;
pub use comparison::Comparison;
pub use ending::Ending;
pub use event::{Event, EventKind, EventLog, SourceFinder, Transcript, hundredths};
pub use expect::{OverallExpectations, WantedTexts, expect_section};
pub use expectation::{Expectation, list, verdict};
pub use failure::{describe_failure, unmet};
pub use fault::{Fault, FaultProgress, Occurrence};
pub use finding::{Finding, FindingKind};
pub use input::{Input, Key, PRESS_GAP, Refusal};
pub use metrics::{
    Better, Measures, Metric, Metrics, Series, Shape, format_apart, format_value, json_number,
    rounded,
};
pub use pace::Pace;
pub use picture::{Dots, DotsError, Picture, srgb};
pub use record::{
    Disc, FunctionProfile, Outcome, Placement, Printed, Record, ScanReading, Turn, Violation,
    ViolationKind,
};
pub use recording::{Recorder, Recording, RecordingError, Summary};
pub use result::RunResult;
pub use rig::{
    Assumption, Bench, Control, Evidence, Layout, MoveGuide, PRESET, Rig, RigCheck, RigKind,
    ShrinkHints, Signals, Tables, TuningDefaults, Vocabulary,
};
pub use scenario::{FaultCheck, Loader, Scenario, fault_section, script_section};
pub use seeds::Seeds;
pub use shard::Shard;
pub use simulation::{Overall, Simulation};
pub use source::{SourceLine, TaskStack, Variable};
pub use statistics::{
    CONFIDENCE, Interval, MetricName, MetricQuery, RATE_PASSED, RunSummary, t_critical, wilson,
};
pub use tape::Tape;
