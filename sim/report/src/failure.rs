//! The description of one failure, which the terminal, JUnit and HTML reports share.

use boardbench_core::{Expectation, Outcome, RunResult, SourceLine, TaskStack, Violation};

use super::RepeatCommand;

/// How many violations a failure lists.
const VIOLATIONS: usize = 5;

/// Returns a line for each expectation that failed.
pub(crate) fn unmet(expectations: &[Expectation]) -> Vec<String> {
    expectations.iter().filter(|expectation| !expectation.passed).map(ToString::to_string).collect()
}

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

/// Describes a failed run: its failed expectations, its violations with their causes, the board,
/// the events that led there, and the command that repeats it. A run in real time has no such
/// command.
pub(crate) fn details(run: &RunResult, repeat: Option<&RepeatCommand>) -> Vec<String> {
    let mut lines = unmet(&run.expectations);
    // The first is often the cause, and the last has ended the run.
    let left_out = run.violations.len().saturating_sub(VIOLATIONS);
    for (index, violation) in run.violations.iter().enumerate() {
        if (1..=left_out).contains(&index) {
            lines.extend((index == 1).then(|| format!("({left_out} more in between)")));
            continue;
        }
        let Violation { kind, turn, time, message, .. } = violation;
        lines.push(format!("{kind} in turn {turn}, at {time:.3} s: {message}"));
        lines.extend(violation.explanation.iter().map(|line| format!("  {line}")));
    }
    lines.extend(run.violations.last().into_iter().flat_map(source));
    let findings = run.findings.iter().take(VIOLATIONS);
    lines.extend(findings.map(|finding| format!("{}: {}", finding.kind, finding.message)));
    if !run.board.is_empty() {
        lines.push(String::new());
        lines.extend(run.board.lines().map(str::to_owned));
    }
    lines.extend([String::new(), "events that led to it:".to_owned()]);
    lines.extend(run.story.iter().map(ToString::to_string));
    if let Some(repeat) = repeat {
        lines.push(String::new());
        lines.push(repeat.seed(&run.scenario, run.seed));
    }
    lines
}

/// Quotes the line at fault and the calls that led to it, and says where each task was.
fn source(violation: &Violation) -> Vec<String> {
    let mut lines = Vec::new();
    let calls = violation.source.iter().chain(&violation.callers);
    for (call, lead) in calls.zip(std::iter::once("at").chain(std::iter::repeat("called from"))) {
        lines.push(format!("  {lead} {call}"));
        lines.extend(call.text.iter().map(|text| format!("      {text}")));
    }
    for TaskStack { task, calls } in &violation.stacks {
        if !calls.is_empty() && calls.first() != violation.source.as_ref() {
            let place = |call: &SourceLine| {
                format!("{} line {}", call.function.as_deref().unwrap_or_default(), call.line)
            };
            let places: Vec<_> = calls.iter().rev().map(place).collect();
            lines.push(format!("  task {task} was in {}", places.join(" > ")));
        }
    }
    lines
}
