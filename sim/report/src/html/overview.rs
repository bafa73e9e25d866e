//! What the overview says of a scenario.

use boardbench_core::{Expectation, RunResult};
use serde_json::{Value, json};

use super::{Section, detail::Detail, link, recordings::Replays};
use crate::{RepeatCommand, baseline, counted, failure, terminal};

/// How many seeds of a kind of failure are linked, after the first.
const LINKED_SEEDS: usize = 8;

pub(super) fn section(
    index: usize,
    section: &Section<'_>,
    replays: &Replays,
    repeat: &RepeatCommand,
    detail: &Detail,
) -> Value {
    let &Section { result, runs, .. } = section;
    let kinds = section.kinds.iter().enumerate().map(|(number, (name, failed))| {
        let (first, others) = (failed[0], &failed[1..]);
        let source = first.unexpected_violation().and_then(|violation| violation.source.as_ref());
        let linked = others.iter().take(LINKED_SEEDS).map(|run| run.seed.to_string());
        json!({
            "name": detail.text(name),
            "count": counted(failed.len(), "seed"),
            "percent": (100.0 * failed.len() as f64 / runs.len() as f64).ceil(),
            "seed": first.seed.to_string(),
            "message": detail.text(&message(first)),
            "source": source.map(|source| detail.text(&source.to_string())),
            "code": source.and_then(|source| source.text.as_ref()).map(|text| detail.text(text)),
            "has_replay": replays.of(index, number).is_ok(),
            "others": linked.collect::<Vec<_>>(),
            "more": others.len().saturating_sub(LINKED_SEEDS),
            "account": detail.text(&failure::details(first, Some(repeat)).join("\n")),
        })
    });
    let remarks = terminal::remarks(result, runs).into_iter();
    let failed = runs.iter().filter(|run| !run.passed).count();
    let unmet = boardbench_core::unmet(&result.expectations);
    json!({
        "name": result.scenario,
        "link": link::scenario(&result.scenario),
        "about": detail.text(&result.about),
        "passed": result.passed,
        "tally": match (failed, runs) {
            (_, [only]) => format!("seed {}", only.seed),
            (0, _) => format!("all {} seeds passed", runs.len()),
            _ => format!("{failed} of {} seeds failed", runs.len()),
        },
        "headline": detail.text(&terminal::headline(result, runs)),
        "remarks": detail.texts(remarks.map(|(kind, text)| format!("{kind}: {text}"))),
        "baseline": detail.text(&baseline::lines(result).join("\n")),
        "repeat": (!unmet.is_empty()).then(|| detail.text(&repeat.seeds(&result.scenario, result.seeds))),
        "unmet": detail.texts(unmet),
        "checks": checks(&result.expectations, detail),
        "kinds": kinds.collect::<Vec<_>>(),
        "metrics": detail.has_tables.then(|| terminal::statistics(result)),
    })
}

/// Why a run failed, in one sentence.
pub(super) fn message(run: &RunResult) -> String {
    match run.unexpected_violation() {
        Some(violation) => violation.message.clone(),
        None => boardbench_core::unmet(&run.expectations).join("; "),
    }
}

/// Each expectation's verdict, key, wanted value and measured value, with the failed ones first.
pub(super) fn checks(expectations: &[Expectation], detail: &Detail) -> Vec<(bool, [String; 3])> {
    let mut all: Vec<_> = expectations.iter().collect();
    all.sort_by_key(|check| check.passed);
    let row = |check: &Expectation| {
        (check.passed, [&check.key, &check.wanted, &check.message].map(|text| detail.text(text)))
    };
    all.into_iter().take(detail.items).map(row).collect()
}
