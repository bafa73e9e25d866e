//! Results, as the JSON report spells them. Times are seconds and lengths millimetres.

use boardbench_hal::Cell;
use serde::{Deserialize, Serialize};

use crate::{
    Comparison, Event, Finding, FunctionProfile, Metrics, Outcome, Picture, Placement,
    ScenarioError, Seeds, Shard, Turn, Violation,
    metrics::Measures,
    scenario::{FaultProgress, Trouble},
};

/// Everything that one `run` command found.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this layout. Fields may be added within a version.
    pub format: u32,
    /// The release that wrote it.
    pub version: &'static str,
    /// Whether there is no error and every scenario passed.
    pub passed: bool,
    /// The part of the runs that these are, if they are only a part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Input that could not be used.
    pub errors: Vec<InputError>,
    /// With a [`Baseline`](crate::Baseline), its scenarios that none of the suite's goes with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only_in_baseline: Vec<String>,
    /// Those of them that were renamed or deleted, and not just left out. Any fails the report.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// Each scenario over all its seeds.
    pub scenarios: Vec<ScenarioResult>,
    /// Each seed of each scenario, in order.
    pub runs: Vec<RunResult>,
}

impl Report {
    pub(crate) const FORMAT: u32 = 1;

    pub(crate) fn new(
        errors: Vec<InputError>,
        scenarios: Vec<ScenarioResult>,
        runs: Vec<RunResult>,
    ) -> Self {
        let passed = errors.is_empty() && scenarios.iter().all(|scenario| scenario.passed);
        Self {
            format: Self::FORMAT,
            version: env!("CARGO_PKG_VERSION"),
            passed,
            shard: None,
            only_in_baseline: Vec::new(),
            missing: Vec::new(),
            errors,
            scenarios,
            runs,
        }
    }

    /// For tests.
    ///
    /// # Panics
    /// Unless it passed, with each error, and what did not hold in each scenario that failed.
    #[track_caller]
    pub fn assert_passed(&self) {
        let mut causes = Vec::from_iter(self.errors.iter().map(|error| error.message.clone()));
        causes.extend(self.missing.iter().map(|name| format!("{name} is only in the baseline")));
        for (scenario, runs) in self.by_scenario().filter(|(scenario, _)| !scenario.passed) {
            let name = &scenario.scenario;
            let unmet = |all: &[Expectation]| {
                Vec::from_iter(all.iter().filter(|one| !one.passed).map(ToString::to_string))
            };
            causes.extend(unmet(&scenario.expectations).iter().map(|one| format!("{name}: {one}")));
            for run in runs.iter().filter(|run| !run.passed) {
                let violation = run.violations.last().map(|one| one.message.clone());
                let lines = Vec::from_iter(unmet(&run.expectations).into_iter().chain(violation));
                causes.push(format!("{name}, seed {}: {}", run.seed, lines.join("; ")));
            }
        }
        assert!(self.passed, "{}", causes.join("\n"));
    }

    /// Each scenario with its runs.
    pub fn by_scenario(&self) -> impl Iterator<Item = (&ScenarioResult, &[RunResult])> {
        let mut rest = self.runs.as_slice();
        self.scenarios.iter().map(move |scenario| {
            (scenario, rest.split_off(..scenario.seeds.count() as usize).unwrap_or_default())
        })
    }
}

/// A scenario that could not be run.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct InputError {
    /// The path that was asked for.
    pub scenario: String,
    /// The file at fault, which may be one that it extends.
    pub file: Option<String>,
    /// The line in that file.
    pub line: Option<usize>,
    /// The place and the cause, in one line.
    pub message: String,
    /// The same, with the text to quote.
    #[serde(skip)]
    pub error: ScenarioError,
}

impl InputError {
    pub(crate) fn new(scenario: String, error: ScenarioError) -> Self {
        Self {
            scenario,
            file: error.file().map(str::to_owned),
            line: error.line(),
            message: error.to_string(),
            error,
        }
    }
}

/// One scenario over all its seeds.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ScenarioResult {
    /// Its path.
    pub scenario: String,
    /// What it says of itself.
    pub about: String,
    /// The seeds that were run.
    pub seeds: Seeds,
    /// Whether its overall expectations held, and every seed passed that had to.
    pub passed: bool,
    /// Whether it asks for only a share of its seeds to pass, with `rate.passed`.
    pub tolerates_failures: bool,
    /// Its `[expect.overall]`; one for each fault that never happened; and with a baseline, one for
    /// each metric that is held to it.
    pub expectations: Vec<Expectation>,
    /// Those, where one run was repeated. One seed cannot pass or fail them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unjudged: Vec<Expectation>,
    /// What might pass unnoticed over all the seeds, such as a fault that lost every draw.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Over all the seeds together.
    pub metrics: Metrics,
    /// Every setting that it ran with, defaults included.
    pub settings: serde_json::Value,
    /// How it differs from the baseline, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Comparison>,
}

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
    /// On the console, what is wrong with the display, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// On the console, the matrix at the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
    /// What the referee measured.
    pub metrics: Metrics,
    /// For a ROBOTC program, where its time went; the longest first.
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
    pub(crate) trouble: Trouble,
}

/// Something that was expected, and what was found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Expectation {
    /// Its key below `expect`; for a step, after `step.N.`.
    pub key: String,
    /// What the scenario asks for.
    pub wanted: String,
    /// What was found; null if there was nothing to measure.
    pub measured: serde_json::Value,
    /// Whether it held.
    pub passed: bool,
    /// What was found, in words and with its unit.
    pub message: String,
}

impl Expectation {
    /// A step or a scripted move that could not be carried out.
    pub(crate) fn unmet(key: String, wanted: String, why: String) -> Self {
        Self { key, wanted, measured: why.clone().into(), passed: false, message: why }
    }
}

impl std::fmt::Display for Expectation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: expected {}, measured {}", self.key, self.wanted, self.message)
    }
}
