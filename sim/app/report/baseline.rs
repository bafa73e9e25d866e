//! How a scenario differs from the baseline, in words.

use boardbench_harness::{Comparison, Divergence, Report, ScenarioResult};
use serde_json::Value;

use super::counted;

/// How many are told one by one. The JSON has them all.
const SETTINGS: usize = 6;
const PARTINGS: usize = 3;
const UNMATCHED: usize = 3;
const VALUE_CHARS: usize = 40;

/// Nothing if no baseline was given.
pub(super) fn lines(scenario: &ScenarioResult) -> Vec<String> {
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
    let mut details = first_of(settings.iter().collect(), SETTINGS, "setting", |one| {
        format!("{}: {} -> {}", one.key, short(&one.old), short(&one.new))
    });
    let width = metrics.iter().map(|one| one.name.len()).max().unwrap_or(0);
    details.extend(metrics.iter().map(|one| {
        let mark = match one.seeds_to_settle {
            Some(seeds) => format!("  unclear: about {seeds} seeds would settle it"),
            None if one.is_regression => "  past the threshold".to_owned(),
            None => String::new(),
        };
        format!("{:width$}  {}{mark}", one.name, one.message)
    }));
    let mut earliest = Vec::from_iter(partings);
    earliest.sort_by_key(|one| [one.turn, one.moves_turn].map(|turn| turn.unwrap_or(u32::MAX)));
    details.extend(first_of(earliest, PARTINGS, "seed", parting));
    let heading = format!("against {heading}, on {}: {verdict}", counted(*seeds, "seed"));
    [heading].into_iter().chain(details.iter().map(|line| format!("  {line}"))).collect()
}

/// Why a scenario of [`Report::missing`] fails.
pub(super) const MISSING: &str = "The baseline has this scenario, and this run has none to compare with it. If it was renamed or deleted on purpose, write a new baseline.";

/// What the comparison left out, on either side.
pub(super) fn gaps(results: &Report) -> Vec<String> {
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

fn first_of<T>(all: Vec<&T>, most: usize, noun: &str, tell: fn(&T) -> String) -> Vec<String> {
    let untold = all.len().saturating_sub(most);
    let rest = (untold > 0).then(|| format!("and {}", counted(untold, &format!("more {noun}"))));
    all.into_iter().take(most).map(tell).chain(rest).collect()
}

fn parting(one: &Divergence) -> String {
    let place = one.turn.map(|turn| format!(" parts in turn {turn}")).unwrap_or_default();
    let moves = one.moves_turn.zip(one.moves_message.as_ref());
    let moves = moves.filter(|&(_, moves)| *moves != one.message);
    let moves = moves.map(|(turn, moves)| format!("; in turn {turn}, {moves}")).unwrap_or_default();
    format!("seed {}{place}: {}{moves}", one.seed, one.message)
}

fn short(value: &Value) -> String {
    let text = if value.is_null() { "none".to_owned() } else { value.to_string() };
    match text.char_indices().nth(VALUE_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
