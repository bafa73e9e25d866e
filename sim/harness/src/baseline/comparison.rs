//! One scenario against its baseline: what moved, and whether that is more than chance.

use serde::Serialize;
use serde_json::Value;

use super::{
    Parting,
    figures::{self, Figure},
    stored::{StoredRun, StoredScenario},
    threshold::Thresholds,
};
use crate::{
    Expectation, RunResult, Scenario, ScenarioResult,
    metrics::rounded,
    statistics::{Interval, Summary},
};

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
    /// The 97.5 % interval of the difference, seed for seed. Only a figure past its threshold has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// If it is past its threshold and that may be chance, about how many seeds would settle it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seeds_to_settle: Option<u64>,
    /// Both with their unit, and the change.
    pub message: String,
}

/// Also gives a verdict on each figure that is watched.
pub(super) fn compare(
    thresholds: &Thresholds,
    old: &StoredScenario,
    new: &ScenarioResult,
    runs: &[RunResult],
    scenario: &Scenario,
) -> (Comparison, Vec<Expectation>) {
    let (old_runs, new_runs): (Vec<&StoredRun>, Vec<StoredRun>) =
        runs.iter().filter_map(|run| Some((old.runs.get(&run.seed)?, StoredRun::of(run)))).unzip();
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
        add_changes(table, &old.settings[table], &new.settings[table], &mut comparison.settings);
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
        let (gauge, limit) = (&figure.gauge, thresholds.of(&figure));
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
            let interval = gauge.difference_interval(&new_runs, &old_runs, CONFIDENCE);
            moved.weigh(&figure, interval.filter(|_| old_runs.len() > 1), old_runs.len());
            if let Some(seeds) = moved.seeds_to_settle {
                verdict.passed = true;
                verdict.message += &format!("; unclear, and about {seeds} seeds would settle it");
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

/// Times, stones found, wins and failures vary apart, and each could raise a false alarm.
/// Bonferroni's correction gives each a quarter of 5 %, on the worse side of its interval.
const CONFIDENCE: f64 = 1.0 - 2.0 * 0.05 / 4.0;

/// An interval that only just leaves out zero is missed half of the time. With this many times
/// the seeds, four tries in five show the difference.
const POWER_FACTOR: f64 = 1.89;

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
