//! Running many scenarios on many seeds, in parallel.

use std::{
    panic::AssertUnwindSafe,
    path::Path,
    sync::{Mutex, PoisonError},
};

use boardbench_config::Files;
use rayon::prelude::*;

use crate::{
    Baseline, Coverage, InputError, Loader, Report, RunResult, Scenario, ScenarioError,
    ScenarioResult, Seeds, Shard, Threshold,
    baseline::MatchedBaseline,
    loader,
    one_run::{FinishedRun, RunOptions},
};

/// A set of scenarios to run in parallel, each on all its seeds.
///
/// Add the scenarios first: methods such as [`Self::use_seeds`] affect only those already added.
///
/// ```
/// use boardbench_harness::{Scenario, Suite};
///
/// let mut suite = Suite::new();
/// suite.add(Scenario::parse("rig = 'gantry'\nhardware.preset = 'ideal'\nseeds = 3")?);
/// let report = suite.run(|run| println!("seed {}: {}", run.seed, run.outcome));
/// assert!(report.passed);
/// assert_eq!(report.scenarios[0].metrics.get("scan.found"), Some(1.0));
/// # Ok::<(), boardbench_harness::ScenarioError>(())
/// ```
#[derive(Debug, Default)]
pub struct Suite {
    scenarios: Vec<Scenario>,
    errors: Vec<InputError>,
    options: RunOptions,
    repeats_one_run: bool,
    /// Where its scenarios were read from.
    files: Files,
    shard: Option<Shard>,
    baseline: Option<MatchedBaseline>,
}

impl Suite {
    /// Creates an empty suite.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a scenario.
    pub fn add(&mut self, scenario: Scenario) -> &mut Self {
        self.scenarios.push(scenario);
        self
    }

    /// Adds a scenario file, or all the `.toml` files in a folder and its subfolders. Names that
    /// start with `_` or `.` are skipped.
    ///
    /// A file that cannot be loaded becomes an error in the report, and the others still run.
    pub fn add_path(&mut self, loader: &Loader, path: impl AsRef<Path>) -> &mut Self {
        self.files = loader.0.files();
        for found in loader::find(path.as_ref()) {
            let name = found.as_deref().unwrap_or(path.as_ref()).display().to_string();
            match found.and_then(|file| loader.load(file)) {
                Ok(scenario) => self.scenarios.push(scenario),
                Err(error) => self.errors.push(InputError::new(name, error)),
            }
        }
        self
    }

    /// Replaces the seeds of the scenarios added so far.
    pub fn use_seeds(&mut self, seeds: Seeds) -> &mut Self {
        for scenario in &mut self.scenarios {
            *scenario = scenario.clone().with_seeds(seeds);
        }
        self
    }

    /// Runs the scenarios added so far on this one seed, to reproduce a run from a larger set.
    ///
    /// Expectations on all the seeds together are reported in [`ScenarioResult::unjudged`], and do
    /// not affect the verdict.
    pub fn repeat_seed(&mut self, seed: u64) -> &mut Self {
        self.repeats_one_run = true;
        self.use_seeds(Seeds::one(seed))
    }

    /// Compares the scenarios added so far with earlier results, and fails those that have got
    /// worse.
    ///
    /// It is an error if they have no run in common with the baseline, so call this before
    /// [`Self::use_shard`].
    pub fn use_baseline(
        &mut self,
        baseline: Baseline,
        thresholds: &[Threshold],
    ) -> Result<&mut Self, ScenarioError> {
        self.baseline =
            Some(MatchedBaseline::new(baseline, thresholds, &self.inner(), self.files)?);
        Ok(self)
    }

    /// Keeps only one shard's part of the runs added so far.
    ///
    /// A scenario with `[expect.overall]` or a baseline is not split between shards, so all the
    /// shards pass exactly when the whole suite would. Every shard reports the loading errors.
    ///
    /// ```
    /// let shard: boardbench_harness::Shard = "2/4".parse()?;
    /// assert_eq!((0..10).filter(|&index| shard.contains(index)).collect::<Vec<_>>(), [1, 5, 9]);
    /// # Ok::<(), boardbench_harness::ScenarioError>(())
    /// ```
    pub fn use_shard(&mut self, shard: Shard) -> &mut Self {
        let share =
            boardbench_core::Scenario::for_shard(shard, &self.inner(), self.baseline.is_some());
        self.scenarios = share.into_iter().map(Scenario).collect();
        self.shard = Some(shard);
        self
    }

    /// Keeps all of each run's events in [`RunResult::events`], not just the last few of a failure.
    pub fn keep_events(&mut self) -> &mut Self {
        self.options.keeps_events = true;
        self
    }

    /// Lists each write to this ROBOTC global, or to any part of it, in [`RunResult::writes`].
    pub fn trace(&mut self, name: &str) -> &mut Self {
        self.options.traced.push(name.to_owned());
        self
    }

    /// Gives this ROBOTC global's last value and last write in [`RunResult::variables`].
    pub fn inspect(&mut self, name: &str) -> &mut Self {
        self.options.inspected.push(name.to_owned());
        self
    }

    /// Counts what runs of each ROBOTC program, over all the runs, for [`Report::coverage`].
    pub fn measure_coverage(&mut self) -> &mut Self {
        self.options.measures_coverage = true;
        self
    }

    /// The scenarios that were loaded successfully.
    pub fn scenarios(&self) -> &[Scenario] {
        &self.scenarios
    }

    /// The total number of runs, over all scenarios and seeds.
    pub fn run_count(&self) -> u64 {
        self.scenarios.iter().map(|scenario| scenario.seeds().count()).sum()
    }

    /// Runs every seed of every scenario on rayon's current thread pool, and calls `progress` as
    /// each run ends. The results are the same for any number of threads.
    pub fn run(&self, progress: impl Fn(&RunResult) + Sync) -> Report {
        self.run_with(|_| false, |_, result, _| progress(result))
    }

    /// Like [`Self::run`], but also records each run. `progress` receives the scenario's index, the
    /// result, and the bytes of a recording that `boardbench view` can open.
    pub fn run_recorded(&self, progress: impl Fn(usize, &RunResult, Vec<u8>) + Sync) -> Report {
        self.run_with(
            |_| true,
            |index, result, recording| {
                progress(index, result, recording.expect("each run is recorded").to_bytes())
            },
        )
    }

    /// Like [`Self::run_recorded`], but records only the scenarios that `is_recorded` picks.
    #[cfg(feature = "internal")]
    pub fn run_recording(
        &self,
        is_recorded: impl Fn(&boardbench_core::Scenario) -> bool + Sync,
        progress: impl Fn(usize, &RunResult, Option<boardbench_core::Recording>) + Sync,
    ) -> Report {
        self.run_with(is_recorded, progress)
    }

    fn inner(&self) -> Vec<boardbench_core::Scenario> {
        self.scenarios.iter().map(|scenario| scenario.0.clone()).collect()
    }

    fn run_with(
        &self,
        is_recorded: impl Fn(&boardbench_core::Scenario) -> bool + Sync,
        progress: impl Fn(usize, &RunResult, Option<boardbench_core::Recording>) + Sync,
    ) -> Report {
        let coverage = Mutex::<Coverage>::default();
        let run_all =
            |(index, scenario): (usize, &Scenario)| -> Vec<Result<RunResult, ScenarioError>> {
                let seeds: Vec<_> = scenario.seeds().range().collect();
                let options =
                    RunOptions { records: is_recorded(&scenario.0), ..self.options.clone() };
                seeds
                    .into_par_iter()
                    .with_max_len(1)
                    .map(|seed| {
                        let run = run_one(scenario, seed, options.clone())?;
                        if let Some(counted) = run.coverage {
                            coverage.lock().unwrap_or_else(PoisonError::into_inner).merge(counted);
                        }
                        progress(index, &run.result, run.recording);
                        Ok(run.result)
                    })
                    .collect()
            };
        let results: Vec<_> =
            self.scenarios.par_iter().enumerate().with_max_len(1).map(run_all).collect();

        let (mut errors, mut summaries, mut all_runs) =
            (self.errors.clone(), Vec::new(), Vec::new());
        for (scenario, runs) in self.scenarios.iter().zip(results) {
            match runs.into_iter().collect::<Result<Vec<_>, _>>() {
                Ok(runs) => {
                    summaries.push(ScenarioResult::new(scenario, &runs));
                    all_runs.extend(runs);
                }
                Err(error) => errors.push(InputError::new(scenario.name().to_owned(), error)),
            }
        }
        let coverage = coverage.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut report =
            Report { shard: self.shard, coverage, ..Report::new(errors, summaries, all_runs) };
        if let Some(baseline) = &self.baseline {
            baseline.compare(&mut report, &self.inner());
        }
        if self.repeats_one_run {
            judge_runs_alone(&mut report);
        }
        report
    }
}

/// Runs one seed and catches any panic, so that a bug in the simulator does not lose the other
/// scenarios' results.
fn run_one(
    scenario: &Scenario,
    seed: u64,
    options: RunOptions,
) -> Result<FinishedRun, ScenarioError> {
    let run = || scenario.0.watched(move |scenario| options.run(scenario, seed));
    std::panic::catch_unwind(AssertUnwindSafe(run)).map_err(|_| {
        ScenarioError::new(format!(
            "{}: boardbench itself failed on seed {seed}; this is a bug",
            scenario.name()
        ))
    })?
}

fn judge_runs_alone(report: &mut Report) {
    for (scenario, run) in report.scenarios.iter_mut().zip(&report.runs) {
        scenario.unjudged = std::mem::take(&mut scenario.expectations);
        (scenario.passed, scenario.tolerates_failures) = (run.passed, false);
    }
    report.missing.clear();
    report.passed = report.errors.is_empty() && report.runs.iter().all(|run| run.passed);
}
