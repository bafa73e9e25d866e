//! How a scenario differs from the baseline, in words.

use boardbench_harness::{Comparison, Divergence, Report, ScenarioResult};
use serde_json::Value;

use super::counted;

/// How many of each are listed. The JSON has them all.
const SETTINGS: usize = 6;
const DIVERGENCES: usize = 3;
const UNMATCHED: usize = 3;
const VALUE_CHARS: usize = 40;

/// Describes a scenario's comparison with the baseline. It is empty if no baseline was given.
pub(crate) fn lines(scenario: &ScenarioResult) -> Vec<String> {
    let Some(comparison) = &scenario.baseline else { return Vec::new() };
    let Comparison { seeds, settings, metrics, partings, .. } = comparison;
    let heading = match &comparison.scenario {
        None => return vec!["not in the baseline".to_owned()],
        Some(_) if *seeds == 0 => return vec!["the baseline has none of these seeds".to_owned()],
        Some(name) if *name == scenario.scenario => "the baseline".to_owned(),
        Some(name) => format!("the baseline's {name}"),
    };
    let verdict = match partings.len() {
        0 => "no run differs".to_owned(),
        1 => "1 run differs".to_owned(),
        count => format!("{count} runs differ"),
    };
    let mut details = first_of(settings.iter().collect(), SETTINGS, "setting", |change| {
        format!("{}: {} -> {}", change.key, short(&change.old), short(&change.new))
    });
    let width = metrics.iter().map(|metric| metric.name.len()).max().unwrap_or(0);
    details.extend(metrics.iter().map(|metric| {
        let mark = match metric.seeds_to_settle {
            Some(seeds) => format!("  unclear: about {seeds} seeds would settle it"),
            None if metric.is_regression => "  past the threshold".to_owned(),
            None => String::new(),
        };
        format!("{:width$}  {}{mark}", metric.name, metric.message)
    }));
    let mut earliest: Vec<_> = partings.iter().collect();
    earliest.sort_by_key(|divergence| {
        [divergence.turn, divergence.moves_turn].map(|turn| turn.unwrap_or(u32::MAX))
    });
    details.extend(first_of(earliest, DIVERGENCES, "seed", describe_divergence));
    let heading = format!("against {heading}, on {}: {verdict}", counted(*seeds, "seed"));
    [heading].into_iter().chain(details.iter().map(|line| format!("  {line}"))).collect()
}

/// Why a scenario of [`Report::missing`] fails.
pub(crate) const MISSING: &str = "The baseline has this scenario, and this run has none to compare with it. If it was renamed or deleted on purpose, write a new baseline.";

/// Describes what the comparison left out, on either side.
pub(crate) fn gaps(results: &Report) -> Vec<String> {
    let comparisons = results.scenarios.iter().filter_map(|scenario| scenario.baseline.as_ref());
    let uncompared = comparisons.filter(|comparison| comparison.seeds == 0).count();
    let left_out = results.only_in_baseline.iter().filter(|name| !results.missing.contains(name));
    let unmatched = first_of(left_out.collect(), UNMATCHED, "scenario", Clone::clone);
    let is_unclear = |scenario: &&ScenarioResult| {
        let mut metrics = scenario.baseline.iter().flat_map(|comparison| &comparison.metrics);
        metrics.any(|metric| metric.seeds_to_settle.is_some())
    };
    let unclear = results.scenarios.iter().filter(is_unclear).count();
    [
        (unclear > 0).then(|| format!("{unclear} unclear against the baseline")),
        (uncompared > 0).then(|| format!("{uncompared} not compared with the baseline")),
        (!unmatched.is_empty()).then(|| format!("only in the baseline: {}", unmatched.join(", "))),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn first_of<T>(all: Vec<&T>, limit: usize, noun: &str, describe: fn(&T) -> String) -> Vec<String> {
    let omitted = all.len().saturating_sub(limit);
    let rest = (omitted > 0).then(|| format!("and {}", counted(omitted, &format!("more {noun}"))));
    all.into_iter().take(limit).map(describe).chain(rest).collect()
}

fn describe_divergence(divergence: &Divergence) -> String {
    let place = divergence.turn.map(|turn| format!(" diverges in turn {turn}")).unwrap_or_default();
    let moves = divergence.moves_turn.zip(divergence.moves_message.as_ref());
    let moves = moves.filter(|&(_, moves)| *moves != divergence.message);
    let moves = moves.map(|(turn, moves)| format!("; in turn {turn}, {moves}")).unwrap_or_default();
    format!("seed {}{place}: {}{moves}", divergence.seed, divergence.message)
}

fn short(value: &Value) -> String {
    let text = if value.is_null() { "none".to_owned() } else { value.to_string() };
    match text.char_indices().nth(VALUE_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
