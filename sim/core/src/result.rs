//! The result of one run, as the JSON report spells it. Times are seconds and lengths millimetres.

use boardbench_hal::Cell;
use serde::Serialize;

use crate::{
    Event, Expectation, FaultProgress, Finding, FunctionProfile, Metrics, Outcome, Picture,
    Placement, Turn, Violation, fault::FaultHistory, metrics::Measures,
};

/// One scenario with one seed.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RunResult {
    /// The scenario's path.
    pub scenario: String,
    /// The seed.
    pub seed: u64,
    /// Whether every expectation held.
    pub passed: bool,
    /// How it ended.
    pub outcome: Outcome,
    /// The stones that physically reached an empty cell, or the moves that the matrix showed.
    pub moves: Vec<Cell>,
    /// From turn 1 on.
    pub turns: Vec<Turn>,
    /// All of them, expected or not.
    pub violations: Vec<Violation>,
    /// Those of the script's steps, then those of `[expect]`.
    pub expectations: Vec<Expectation>,
    /// What might pass unnoticed, such as a fault whose turn never came.
    pub warnings: Vec<String>,
    /// What is wrong with the display, if the rig has one, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// What that display showed at the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
    /// What the referee measured.
    pub metrics: Metrics,
    /// For a program with source, where its time went; the longest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<FunctionProfile>,
    /// How long the run lasted on the machine's clock.
    pub sim_time: f64,
    /// How long it took to simulate: the only figure that differs from one run to the next.
    pub wall_time: f64,
    /// A hash of every event. Two runs with the same digest did the same.
    pub digest: String,
    /// The moves, with who made each and when.
    #[serde(skip)]
    pub placements: Vec<Placement>,
    /// The final board, as lines of text.
    #[serde(skip)]
    pub board: String,
    /// The last events of a run that failed; or all of them, where they were asked for.
    #[serde(skip)]
    pub events: Vec<Event>,
    #[serde(skip)]
    pub(crate) measures: Measures,
    /// For each `[[fault]]` table.
    #[serde(skip)]
    pub(crate) faults: Vec<FaultProgress>,
    #[serde(skip)]
    pub(crate) fault_history: FaultHistory,
}
