//! The results of a suite, as the JSON report spells them.

use boardbench_config::ScenarioError;
use boardbench_core::{Expectation, Metrics, Overall, RunResult, Seeds, Shard};
use serde::Serialize;

use crate::{Comparison, Scenario};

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

    /// The report of runs that were made outside a [`Suite`](crate::Suite), on the scenario's seeds.
    pub fn of(scenario: &Scenario, runs: Vec<RunResult>) -> Self {
        Self::new(Vec::new(), vec![ScenarioResult::new(scenario, &runs)], runs)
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

impl ScenarioResult {
    pub(crate) fn new(Scenario(scenario): &Scenario, runs: &[RunResult]) -> Self {
        let Overall { metrics, expectations, warnings } = scenario.judge_overall(runs);
        let tolerates_failures = scenario.overall().tolerate_failures();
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
