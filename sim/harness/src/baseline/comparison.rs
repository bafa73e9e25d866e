//! Comparing one scenario with its baseline: what changed, and whether chance can explain it.

use boardbench_core::{Interval, RunSummary, Scenario, rounded};
use serde_json::Value;

use super::{
    metrics::{self, ComparedMetric},
    stored::{StoredRun, StoredScenario},
    threshold::Thresholds,
};
use crate::{
    ChangedSetting, Comparison, Divergence, Expectation, MovedMetric, RunResult, ScenarioResult,
};

/// Returns the comparison, and a verdict on each metric that has a threshold.
pub(super) fn compare(
    thresholds: &Thresholds,
    old: &StoredScenario,
    new: &ScenarioResult,
    runs: &[RunResult],
    scenario: &Scenario,
) -> (Comparison, Vec<Expectation>) {
    let (old_runs, new_runs): (Vec<&StoredRun>, Vec<StoredRun>) =
        runs.iter().filter_map(|run| Some((old.runs.get(&run.seed)?, StoredRun::of(run)))).unzip();
    let new_runs: Vec<_> = new_runs.iter().collect();
    let has_same_seeds = old_runs.len() == runs.len() && old_runs.len() == old.runs.len();
    let pairs = old_runs.iter().zip(&new_runs);
    let mut comparison = Comparison {
        scenario: Some(old.scenario.clone()),
        seeds: old_runs.len(),
        partings: pairs.filter_map(|(old, new)| Divergence::between(old, new)).collect(),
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
    let summaries = [&old_runs, &new_runs].map(|runs| -> Vec<RunSummary> {
        runs.iter().map(|run| metrics::summary(scenario, run)).collect()
    });
    let [old_runs, new_runs] = summaries.each_ref().map(|runs| runs.iter().collect::<Vec<_>>());
    let mut verdicts = Vec::new();
    for metric in metrics::of(scenario) {
        let (query, limit) = (&metric.query, thresholds.of(&metric));
        let [before, now] = match query.is_percentile_of_samples() {
            false => [&old_runs, &new_runs].map(|runs| query.value(runs).map(rounded)),
            true if has_same_seeds => {
                [old.metrics.get(&query.name).copied(), new.metrics.get(&query.name)]
            }
            true => continue,
        };
        let mut moved = MovedMetric {
            name: query.name.clone(),
            old: before,
            new: now,
            is_regression: false,
            interval: None,
            seeds_to_settle: None,
            message: metric.movement(before, now),
        };
        let mut verdict = limit.zip(before).map(|(limit, old)| limit.judge(&metric, old, now));
        if let Some(verdict) = verdict.as_mut().filter(|verdict| !verdict.passed) {
            // One seed gives no interval, and then the threshold alone decides.
            let interval = query.difference_interval(&new_runs, &old_runs, CONFIDENCE);
            moved.test_significance(
                &metric,
                interval.filter(|_| old_runs.len() > 1),
                old_runs.len(),
            );
            if let Some(seeds) = moved.seeds_to_settle {
                verdict.passed = true;
                verdict.message += &format!("; unclear, and about {seeds} seeds would settle it");
            }
        }
        let is_visible = metric.text(before) != metric.text(now);
        if moved.is_regression || is_visible && (query.is_main || limit.is_some()) {
            comparison.metrics.push(moved);
        }
        verdicts.extend(verdict);
    }
    (comparison, verdicts)
}

/// Times, stones found, wins and failures vary independently, and each could raise a false alarm.
/// The Bonferroni correction gives each a quarter of 5 %, on the worse side of its interval.
const CONFIDENCE: f64 = 1.0 - 2.0 * 0.05 / 4.0;

/// A difference whose interval only just excludes zero is missed half of the time. With this many
/// times as many seeds, it is detected four times in five.
const POWER_FACTOR: f64 = 1.89;

impl MovedMetric {
    /// Decides whether a change that exceeds its threshold is a regression, or may be chance.
    fn test_significance(
        &mut self,
        metric: &ComparedMetric,
        interval: Option<Interval>,
        seeds: usize,
    ) {
        self.interval = interval.map(|ends| ends.map(rounded));
        self.is_regression = true;
        if let (Some([low, high]), Some(old), Some(new)) = (interval, self.old, self.new)
            && (low..=high).contains(&0.0)
        {
            let margin = (new - old - if new > old { low } else { high }).abs();
            let needed = POWER_FACTOR * seeds as f64 * (margin / (new - old)).powi(2);
            self.is_regression = false;
            self.seeds_to_settle = Some((needed.ceil() as u64).min(1 << 50).next_multiple_of(10));
            let [low, high] = [low, high].map(|end| metric.text(Some(end.abs())));
            self.message += &format!(", a change of -{low} to +{high}");
        }
    }
}

/// The tables that decide what happens in a run.
const SETTINGS: [&str; 8] =
    ["firmware", "hardware", "link", "game", "human", "referee", "fault", "step"];

fn add_changes(key: &str, old: &Value, new: &Value, changes: &mut Vec<ChangedSetting>) {
    // A table with nothing in it is left out of the results.
    let empty = serde_json::Map::new();
    let tables = [old, new].map(|value| value.as_object().or(value.is_null().then_some(&empty)));
    if let [Some(old_table), Some(new_table)] = tables {
        let dropped = old_table.keys().filter(|name| !new_table.contains_key(*name));
        for name in new_table.keys().chain(dropped) {
            add_changes(&format!("{key}.{name}"), &old[name], &new[name], changes);
        }
    } else if old != new {
        changes.push(ChangedSetting { key: key.to_owned(), old: old.clone(), new: new.clone() });
    }
}
