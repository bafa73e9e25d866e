//! The description of a failed run, which the reports and a failed test share.

use crate::{Expectation, RunResult, SourceLine, TaskStack, Violation};

/// How many violations a failure lists.
const VIOLATIONS: usize = 5;

/// Returns a line for each expectation that failed.
pub fn unmet(expectations: &[Expectation]) -> Vec<String> {
    expectations.iter().filter(|expectation| !expectation.passed).map(ToString::to_string).collect()
}

/// Describes a failed run: its failed expectations, its violations with their causes, the board,
/// and the events that led there.
pub fn describe_failure(run: &RunResult) -> Vec<String> {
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
        if index + 1 < run.violations.len() {
            lines.extend(violation.source.iter().map(|line| format!("  at {line}")));
        }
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
