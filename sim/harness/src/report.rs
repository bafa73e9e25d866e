//! The results of a suite. The field names are those of the JSON report.

use boardbench_config::ScenarioError;
use boardbench_core::{
    Expectation, Metrics, Overall, RunResult, Seeds, Shard, describe_failure, unmet,
};
use serde::Serialize;

use crate::{Comparison, Scenario};

/// The results of running a [`Suite`](crate::Suite). It serializes to the JSON that `boardbench run
/// --json` writes.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of the report's format. Fields may be added without changing it.
    pub format: u32,
    /// The version of boardbench that wrote the report.
    pub version: &'static str,
    /// Whether every scenario passed, with no errors and nothing missing.
    pub passed: bool,
    /// The shard that was run, if the runs were split into shards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The scenarios that could not be read or run.
    pub errors: Vec<InputError>,
    /// The scenarios in the [`Baseline`](crate::Baseline) that match none in the suite.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only_in_baseline: Vec<String>,
    /// The scenarios in `only_in_baseline` that were renamed or deleted, rather than left out of
    /// this run. If there are any, the report fails.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// The result of each scenario over all its seeds.
    pub scenarios: Vec<ScenarioResult>,
    /// The result of each run, ordered by scenario and then by seed.
    pub runs: Vec<RunResult>,
    /// What ran of each ROBOTC program, if [that was measured](crate::Suite::measure_coverage).
    #[serde(skip)]
    pub coverage: crate::Coverage,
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
            coverage: Default::default(),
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

    /// Builds a report from runs that were made outside a [`Suite`](crate::Suite). `runs` must have
    /// one result for each of the scenario's seeds, in order.
    pub fn of(scenario: &Scenario, runs: Vec<RunResult>) -> Self {
        Self::new(Vec::new(), vec![ScenarioResult::new(scenario, &runs)], runs)
    }

    /// Asserts that the report passed, for use in tests.
    ///
    /// # Panics
    /// Panics if the report did not pass. The message lists every error and failed expectation,
    /// and describes each scenario's first failed run in full.
    #[track_caller]
    pub fn assert_passed(&self) {
        let mut causes: Vec<_> = self.errors.iter().map(|error| error.message.clone()).collect();
        causes.extend(self.missing.iter().map(|name| format!("{name} is only in the baseline")));
        for (scenario, runs) in self.by_scenario().filter(|(scenario, _)| !scenario.passed) {
            let name = &scenario.scenario;
            causes.extend(
                unmet(&scenario.expectations).iter().map(|failure| format!("{name}: {failure}")),
            );
            for run in runs.iter().filter(|run| !run.passed) {
                let violation = run.violations.last().map(|violation| violation.message.clone());
                let lines: Vec<_> = unmet(&run.expectations).into_iter().chain(violation).collect();
                causes.push(format!("{name}, seed {}: {}", run.seed, lines.join("; ")));
            }
            if let Some(first) = runs.iter().find(|run| !run.passed) {
                causes.push(format!("\nseed {} in full:", first.seed));
                causes.extend(describe_failure(first));
            }
        }
        assert!(self.passed, "{}", causes.join("\n"));
    }

    /// Iterates over the scenarios, each with its runs.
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
    /// The file that contains the error, which may be one that the scenario extends.
    pub file: Option<String>,
    /// The number of the line in that file, counted from 1.
    pub line: Option<usize>,
    /// The error's location and cause, in one line.
    pub message: String,
    /// The error itself, which can also quote the offending text.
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

/// The result of one scenario over all its seeds.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ScenarioResult {
    /// The scenario's path.
    pub scenario: String,
    /// The scenario's description, from its `about` key.
    pub about: String,
    /// The seeds that were run.
    pub seeds: Seeds,
    /// Whether all of `expectations` passed, and so did every seed unless failures are tolerated.
    pub passed: bool,
    /// Whether the scenario expects `rate.passed`, which allows some of its seeds to fail.
    pub tolerates_failures: bool,
    /// The results of `[expect.overall]`, a failure for each fault that was never triggered, and a
    /// result for each metric that is checked against a baseline.
    pub expectations: Vec<Expectation>,
    /// What `expectations` would hold, after [`Suite::repeat_seed`](crate::Suite::repeat_seed).
    /// They do not count, since one seed cannot pass or fail them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unjudged: Vec<Expectation>,
    /// Warnings about all the seeds together, such as a random fault that never occurred.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The metrics, pooled over all the seeds.
    pub metrics: Metrics,
    /// Every setting that it ran with, defaults included.
    pub settings: serde_json::Value,
    /// How it differs from the baseline, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Comparison>,
}

impl ScenarioResult {
    pub(crate) fn new(Scenario(scenario): &Scenario, runs: &[RunResult]) -> Self {
        let Overall { metrics, expectations, warnings } = scenario.judge_overall(runs);
        let tolerates_failures = scenario.overall().tolerates_failures();
        let seeds_passed = tolerates_failures || runs.iter().all(|run| run.passed);
        Self {
            scenario: scenario.name().to_owned(),
            about: scenario.about().to_owned(),
            seeds: scenario.seeds(),
            passed: seeds_passed && expectations.iter().all(|expectation| expectation.passed),
            tolerates_failures,
            expectations,
            unjudged: Vec::new(),
            warnings,
            metrics,
            settings: scenario.settings(),
            baseline: None,
        }
    }
}
