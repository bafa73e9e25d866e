//! Comparing results with those of an earlier run.

mod comparison;
mod divergence;
mod matching;
mod metrics;
mod stored;
mod threshold;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use boardbench_config::Files;
use boardbench_core::Scenario;

use crate::{Report, ScenarioError};
use metrics::ComparedMetric;
use stored::{StoredReport, StoredScenario};
pub use threshold::Threshold;
use threshold::Thresholds;

/// Earlier results, as `boardbench run --json` wrote them, to compare new results with.
///
/// Pass it to [`Suite::use_baseline`](crate::Suite::use_baseline), and a scenario fails if one of
/// its metrics has got worse by more than its [`Threshold`].
///
/// ```
/// use boardbench_harness::{Baseline, Loader, Suite};
///
/// let text = "rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.moves = ['e6']";
/// let mut before = Suite::new();
/// before.add(Loader::new().parse("one-turn", text)?);
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("old.json");
/// std::fs::write(&path, serde_json::to_vec(&before.run(|_| {}))?)?;
///
/// let mut after = Suite::new();
/// after.add(Loader::new().set("firmware.set.move_poll=1 s")?.parse("one-turn", text)?);
/// after.use_baseline(Baseline::load(&path)?, &["scan.time.mean=10%".parse()?])?;
/// let report = after.run(|_| {});
/// assert!(!report.passed);
/// assert_eq!(report.scenarios[0].baseline.as_ref().unwrap().partings[0].turn, Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Baseline {
    file: String,
    stored: StoredReport,
}

impl Baseline {
    /// Reads a JSON report. It is an error if the file is unreadable, is not a report, or has a
    /// format that this release does not know.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        let file = path.as_ref().display().to_string();
        let stored = StoredReport::read(path.as_ref()).map_err(|cause| {
            ScenarioError::new(format!("cannot use {file:?} as a baseline: {cause}"))
        })?;
        Ok(Self { file, stored })
    }
}

/// A baseline that has been matched to a suite's scenarios.
#[derive(Debug)]
pub(crate) struct MatchedBaseline {
    stored: StoredReport,
    thresholds: Thresholds,
    /// The index in the baseline of each scenario, by the scenario's name.
    places: BTreeMap<String, usize>,
    /// The baseline's scenarios that have no match, and whether each was merely left out of this
    /// run.
    unmatched: Vec<(String, bool)>,
}

impl MatchedBaseline {
    /// Matches the baseline to these scenarios. It is an error if they have no run in common, since
    /// the comparison would then pass whatever happened.
    pub(crate) fn new(
        Baseline { file, stored }: Baseline,
        thresholds: &[Threshold],
        scenarios: &[Scenario],
        files: Files,
    ) -> Result<Self, ScenarioError> {
        let new: Vec<_> = scenarios
            .iter()
            .map(|scenario| (scenario.vocabulary().name, scenario.name()))
            .collect();
        let old = stored
            .scenarios
            .iter()
            .map(|old| (old.settings["rig"].as_str().unwrap_or_default(), old.scenario.as_str()));
        let old: Vec<_> = old.collect();
        let places = matching::pair(&new, &old).map_err(|tie| {
            ScenarioError::new(format!(
                "the baseline {file:?} is ambiguous: {tie}; name the scenarios as it does"
            ))
        })?;
        let found: Vec<_> = scenarios
            .iter()
            .zip(places)
            .filter_map(|(scenario, place)| Some((scenario, place?)))
            .collect();
        let shares_a_seed = |&(scenario, place): &(&Scenario, usize)| {
            stored.scenarios[place].runs.range(scenario.seeds().range()).next().is_some()
        };
        if !scenarios.is_empty() && !found.iter().any(shares_a_seed) {
            return Err(ScenarioError::new(format!(
                "the baseline {file:?} has none of these runs; {}",
                stored.contents()
            )));
        }
        let thresholds = Thresholds::new(thresholds, scenarios)?;
        for &(scenario, place) in &found {
            let is_watched_percentile = |metric: &ComparedMetric| {
                metric.query.is_percentile_of_samples() && thresholds.of(metric).is_some()
            };
            if let Some(ComparedMetric { query, .. }) =
                metrics::of(scenario).into_iter().find(is_watched_percentile)
                && !stored.scenarios[place].runs.keys().copied().eq(scenario.seeds().range())
            {
                return Err(ScenarioError::new(format!(
                    "a threshold on {} needs the baseline's own seeds, and {} has others",
                    query.name,
                    scenario.name()
                )));
            }
        }
        let places = found.iter().map(|&(scenario, place)| (scenario.name().to_owned(), place));
        // A file that is still at its path was left out on purpose. That cannot be concluded if the
        // baseline comes from another copy of the folder.
        let is_same_folder = found.iter().all(|&(scenario, place)| {
            matching::is_same_path(scenario.name(), &stored.scenarios[place].scenario)
        });
        let taken: BTreeSet<_> = found.iter().map(|&(_, place)| place).collect();
        let left = stored.scenarios.iter().enumerate().filter(|(place, _)| !taken.contains(place));
        let unmatched = left.map(|(_, StoredScenario { scenario, .. })| {
            (scenario.clone(), is_same_folder && files.open(Path::new(scenario)).is_ok())
        });
        Ok(Self { thresholds, places: places.collect(), unmatched: unmatched.collect(), stored })
    }

    /// Adds the comparison to each scenario, and an expectation for each metric that is watched.
    pub(crate) fn compare(&self, report: &mut Report, scenarios: &[Scenario]) {
        let by_name: BTreeMap<_, _> =
            scenarios.iter().map(|scenario| (scenario.name(), scenario)).collect();
        let compared: Vec<_> = report
            .by_scenario()
            .map(|(result, runs)| {
                let place = self.places.get(&result.scenario)?;
                let scenario = by_name.get(result.scenario.as_str())?;
                Some(comparison::compare(
                    &self.thresholds,
                    &self.stored.scenarios[*place],
                    result,
                    runs,
                    scenario,
                ))
            })
            .collect();
        for (result, compared) in report.scenarios.iter_mut().zip(compared) {
            let (comparison, verdicts) = compared.unwrap_or_default();
            result.passed &= verdicts.iter().all(|verdict| verdict.passed);
            result.expectations.extend(verdicts);
            result.baseline = Some(comparison);
            report.passed &= result.passed;
        }
        for (name, was_left_out) in &self.unmatched {
            report.only_in_baseline.push(name.clone());
            if !was_left_out {
                report.missing.push(name.clone());
                report.passed = false;
            }
        }
    }
}
