//! The result of one run. The field names are those of the JSON report.

use std::collections::BTreeSet;

use boardbench_hal::Cell;
use serde::Serialize;

use crate::{
    Event, Expectation, FaultProgress, Finding, FunctionProfile, Metrics, Outcome, Picture,
    Placement, Printed, Turn, Variable, Violation, ViolationKind, fault::FaultHistory,
    metrics::Measures,
};

/// The result of running one scenario with one seed. Times are in seconds and lengths in
/// millimetres.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RunResult {
    /// The scenario's path.
    pub scenario: String,
    /// The seed that all of the run's randomness came from.
    pub seed: u64,
    /// Whether every expectation passed.
    pub passed: bool,
    /// How the run ended.
    pub outcome: Outcome,
    /// The stones that physically reached an empty cell, or the moves that the matrix showed.
    pub moves: Vec<Cell>,
    /// The turns, starting with turn 1.
    pub turns: Vec<Turn>,
    /// Every violation, whether or not it was expected.
    pub violations: Vec<Violation>,
    /// The results of the script's steps, followed by those of `[expect]`.
    pub expectations: Vec<Expectation>,
    /// Warnings about things that might otherwise go unnoticed, such as a fault whose turn never
    /// came.
    pub warnings: Vec<String>,
    /// What is wrong with the display, if the rig has one, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// What that display showed at the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
    /// The first lines that an AVR's UART sent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub printed: Vec<Printed>,
    /// What the referee measured.
    pub metrics: Metrics,
    /// The time spent in each function, longest first. It is empty unless the program was compiled
    /// from source.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<FunctionProfile>,
    /// Each write to the globals that were traced.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<Variable>,
    /// The globals that were asked for, as the run left them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<Variable>,
    /// How long the run lasted on the machine's clock.
    pub sim_time: f64,
    /// How long the run took to simulate. This is the only field that differs when a run is
    /// repeated.
    pub wall_time: f64,
    /// A hash of every event. Two runs with the same digest behaved identically.
    pub digest: String,
    /// The moves, with who made each and when.
    #[serde(skip)]
    pub placements: Vec<Placement>,
    /// The final board, as lines of text.
    #[serde(skip)]
    pub board: String,
    /// The last few events if the run failed, or all the events if they were asked for.
    #[serde(skip)]
    pub events: Vec<Event>,
    /// The events that led to the failure, if the run failed.
    #[serde(skip)]
    pub story: Vec<Event>,
    #[serde(skip)]
    pub(crate) measures: Measures,
    /// How far each `[[fault]]` table got.
    #[serde(skip)]
    pub(crate) faults: Vec<FaultProgress>,
    #[serde(skip)]
    pub(crate) fault_history: FaultHistory,
    /// The kinds of violation that `[expect]` asks for or allows.
    #[serde(skip)]
    pub(crate) accepted: BTreeSet<ViolationKind>,
}

impl RunResult {
    /// The last violation that the scenario neither expects nor allows.
    pub fn unexpected_violation(&self) -> Option<&Violation> {
        self.violations.iter().rfind(|violation| !self.accepted.contains(&violation.kind))
    }
}
