//! The kinds of failure, and their descriptions in the terminal, JUnit and HTML reports.

use boardbench_core::{Outcome, RunResult, describe_failure};

use super::RepeatCommand;

/// What kind of failure a run had: its violation, giving up, or else the expectations that it
/// did not meet.
pub(crate) fn kind(run: &RunResult) -> String {
    let unmet = run.expectations.iter().filter(|expectation| !expectation.passed);
    let keys: Vec<_> = unmet.map(|expectation| expectation.key.as_str()).collect();
    match run.unexpected_violation() {
        Some(violation) => violation.kind.to_string(),
        _ if run.outcome == Outcome::GaveUp => run.outcome.to_string(),
        _ => keys.join(" and "),
    }
}

/// Groups the failed runs by their kind of failure, with the commonest kind first.
pub(crate) fn by_kind(runs: &[RunResult]) -> Vec<(String, Vec<&RunResult>)> {
    let mut kinds = Vec::<(String, Vec<&RunResult>)>::new();
    for run in runs.iter().filter(|run| !run.passed) {
        let kind = kind(run);
        match kinds.iter_mut().find(|(known, _)| *known == kind) {
            Some((_, runs)) => runs.push(run),
            None => kinds.push((kind, vec![run])),
        }
    }
    kinds.sort_by_key(|(_, runs)| std::cmp::Reverse(runs.len()));
    kinds
}

/// Describes a failed run, with the command that repeats it. A run in real time has no such command.
pub(crate) fn details(run: &RunResult, repeat: Option<&RepeatCommand>) -> Vec<String> {
    let mut lines = describe_failure(run);
    if let Some(repeat) = repeat {
        lines.extend([String::new(), repeat.seed(&run.scenario, run.seed)]);
    }
    lines
}
