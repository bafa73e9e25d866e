//! Comparing results with those of an earlier run.

mod figures;
mod matching;
mod parting;
mod stored;
mod threshold;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use serde::Serialize;
use serde_json::Value;

pub use parting::Parting;
pub use threshold::Threshold;

use crate::{
    Expectation, Report, RunResult, Scenario, ScenarioError, ScenarioResult,
    document::Files,
    metrics::rounded,
    statistics::{Interval, Summary},
};
use figures::Figure;
use stored::{StoredReport, StoredRun, StoredScenario};
use threshold::Thresholds;

/// Earlier results, as `run --json` wrote them, for new ones to be held to.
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

/// How one scenario differs from the baseline, on the seeds that both have.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// Its path in the baseline; none if that does not have it.
    pub scenario: Option<String>,
    /// How many seeds both have.
    pub seeds: usize,
    /// The settings that differ.
    pub settings: Vec<ChangedSetting>,
    /// The metrics that moved.
    pub metrics: Vec<MovedMetric>,
    /// One for each seed that ran differently.
    pub partings: Vec<Parting>,
}

/// A setting that is not as it was.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ChangedSetting {
    /// Its dotted key.
    pub key: String,
    /// In the baseline; null if it had none.
    pub old: Value,
    /// Now.
    pub new: Value,
}

/// A figure that is not as it was.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct MovedMetric {
    /// Such as `scan.time.mean`.
    pub name: String,
    /// In the baseline; none if it had no samples.
    pub old: Option<f64>,
    /// Now.
    pub new: Option<f64>,
    /// Whether it is worse by more than its threshold, and by more than chance explains.
    pub is_regression: bool,
    /// The 95 % interval of the difference, seed for seed. Only a figure past its threshold has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// If it is past its threshold and that may be chance, about how many seeds would settle it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seeds_to_settle: Option<u64>,
    /// Both with their unit, and the change.
    pub message: String,
}

impl Baseline {
    /// Reads the file.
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
pub(crate) struct Yardstick {
    stored: StoredReport,
    thresholds: Thresholds,
    /// For each scenario's name, its place in the baseline.
    places: BTreeMap<String, usize>,
    /// The baseline's scenarios that none goes with, and whether each was only left out.
    unmatched: Vec<(String, bool)>,
}

impl Yardstick {
    /// One that could hold no run to anything is an error, since it would pass whatever happened.
    pub(crate) fn new(
        Baseline { file, stored }: Baseline,
        thresholds: &[Threshold],
        scenarios: &[Scenario],
        files: Files,
    ) -> Result<Self, ScenarioError> {
        let new = scenarios.iter().map(|one| (one.written("rig"), one.name()));
        let old = stored.scenarios.iter().map(|one| (&one.settings["rig"], one.scenario.as_str()));
        let [new, old] = [Vec::from_iter(new), Vec::from_iter(old)].map(|all| {
            Vec::from_iter(
                all.into_iter().map(|(rig, path)| (rig.as_str().unwrap_or_default(), path)),
            )
        });
        let places = matching::pair(&new, &old).map_err(|tie| {
            ScenarioError::new(format!(
                "the baseline {file:?} is ambiguous: {tie}; name the scenarios as it does"
            ))
        })?;
        let found = Vec::from_iter(
            scenarios.iter().zip(places).filter_map(|(one, place)| Some((one, place?))),
        );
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
            let is_held_percentile =
                |one: &Figure| one.needs_samples && thresholds.of(one).is_some();
            if let Some(Figure { gauge, .. }) =
                figures::of(scenario).into_iter().find(is_held_percentile)
                && !stored.scenarios[place].runs.keys().copied().eq(scenario.seeds().range())
            {
                return Err(ScenarioError::new(format!(
                    "a threshold on {} needs the baseline's own seeds, and {} has others",
                    gauge.name,
                    scenario.name()
                )));
            }
        }
        let places = found.iter().map(|&(scenario, place)| (scenario.name().to_owned(), place));
        // A file that is still at its path was left out on purpose. That says nothing if the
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
    pub(crate) fn hold(&self, report: &mut Report, scenarios: &[Scenario]) {
        let by_name = BTreeMap::from_iter(scenarios.iter().map(|one| (one.name(), one)));
        let compared = Vec::from_iter(report.by_scenario().map(|(result, runs)| {
            let place = self.places.get(&result.scenario)?;
            let scenario = by_name.get(result.scenario.as_str())?;
            Some(self.compare(&self.stored.scenarios[*place], result, runs, scenario))
        }));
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

    fn compare(
        &self,
        old: &StoredScenario,
        new: &ScenarioResult,
        runs: &[RunResult],
        scenario: &Scenario,
    ) -> (Comparison, Vec<Expectation>) {
        let (old_runs, new_runs): (Vec<&StoredRun>, Vec<StoredRun>) = runs
            .iter()
            .filter_map(|run| Some((old.runs.get(&run.seed)?, StoredRun::of(run))))
            .unzip();
        let new_runs = Vec::from_iter(&new_runs);
        let has_same_seeds = old_runs.len() == runs.len() && old_runs.len() == old.runs.len();
        let pairs = old_runs.iter().zip(&new_runs);
        let mut comparison = Comparison {
            scenario: Some(old.scenario.clone()),
            seeds: old_runs.len(),
            partings: pairs.filter_map(|(old, new)| Parting::between(old, new)).collect(),
            ..Comparison::default()
        };
        for table in SETTINGS {
            add_changes(
                table,
                &old.settings[table],
                &new.settings[table],
                &mut comparison.settings,
            );
        }
        if old_runs.is_empty() {
            let why = "none, so it cannot be compared".to_owned();
            let wanted = "seeds that the baseline has".to_owned();
            return (comparison, vec![Expectation::unmet("baseline".to_owned(), wanted, why)]);
        }
        let summaries = [&old_runs, &new_runs].map(|runs| -> Vec<Summary> {
            runs.iter().map(|run| figures::summary(scenario, run)).collect()
        });
        let [old_runs, new_runs] = summaries.each_ref().map(|runs| runs.iter().collect::<Vec<_>>());
        let mut verdicts = Vec::new();
        for figure in figures::of(scenario) {
            let (gauge, limit) = (&figure.gauge, self.thresholds.of(&figure));
            let [before, now] = match figure.needs_samples {
                false => [&old_runs, &new_runs].map(|runs| gauge.value(runs).map(rounded)),
                true if has_same_seeds => {
                    [old.metrics.get(&gauge.name).copied(), new.metrics.get(&gauge.name)]
                }
                true => continue,
            };
            let mut moved = MovedMetric {
                name: gauge.name.clone(),
                old: before,
                new: now,
                is_regression: false,
                interval: None,
                seeds_to_settle: None,
                message: figure.movement(before, now),
            };
            let mut verdict = limit.zip(before).map(|(limit, old)| limit.judge(&figure, old, now));
            if let Some(verdict) = verdict.as_mut().filter(|verdict| !verdict.passed) {
                // One seed gives no interval, and then the threshold alone decides.
                let interval = gauge.difference_interval(&new_runs, &old_runs);
                moved.weigh(&figure, interval.filter(|_| old_runs.len() > 1), old_runs.len());
                if let Some(seeds) = moved.seeds_to_settle {
                    verdict.passed = true;
                    verdict.message +=
                        &format!("; unclear, and about {seeds} seeds would settle it");
                }
            }
            let shows = figure.text(before) != figure.text(now);
            if moved.is_regression || shows && (figure.is_main || limit.is_some()) {
                comparison.metrics.push(moved);
            }
            verdicts.extend(verdict);
        }
        (comparison, verdicts)
    }
}

/// An interval that only just leaves out zero is missed half of the time. With this many times
/// the seeds, four tries in five show the difference.
const POWER_FACTOR: f64 = 2.04;

impl MovedMetric {
    /// It is past its threshold. Decides whether that may be chance.
    fn weigh(&mut self, figure: &Figure, interval: Option<Interval>, seeds: usize) {
        self.interval = interval.map(|ends| ends.map(rounded));
        self.is_regression = true;
        if let (Some([low, high]), Some(old), Some(new)) = (interval, self.old, self.new)
            && (low..=high).contains(&0.0)
        {
            let margin = (new - old - if new > old { low } else { high }).abs();
            let needed = POWER_FACTOR * seeds as f64 * (margin / (new - old)).powi(2);
            self.is_regression = false;
            self.seeds_to_settle = Some((needed.ceil() as u64).min(1 << 50).next_multiple_of(10));
            let [low, high] = [low, high].map(|end| figure.text(Some(end.abs())));
            self.message += &format!(", a change of -{low} to +{high}");
        }
    }
}

/// The tables that decide what happens in a run.
const SETTINGS: [&str; 8] =
    ["firmware", "hardware", "link", "game", "human", "referee", "fault", "step"];

fn add_changes(key: &str, old: &Value, new: &Value, changes: &mut Vec<ChangedSetting>) {
    match (old, new) {
        (Value::Object(old_table), Value::Object(new_table)) => {
            let dropped = old_table.keys().filter(|name| !new_table.contains_key(*name));
            for name in new_table.keys().chain(dropped) {
                add_changes(&format!("{key}.{name}"), &old[name], &new[name], changes);
            }
        }
        _ if old == new => {}
        _ => {
            changes.push(ChangedSetting { key: key.to_owned(), old: old.clone(), new: new.clone() })
        }
    }
}
