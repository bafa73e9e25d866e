//! The description of one failure, which the terminal, JUnit and HTML reports share.

use boardbench_core::{Expectation, RunResult};

use super::RepeatCommand;

/// How many violations, and how many of the last events, a failure lists.
const VIOLATIONS: usize = 5;
const EVENTS: usize = 12;

/// Returns a line for each expectation that failed.
pub(super) fn unmet(expectations: &[Expectation]) -> Vec<String> {
    expectations.iter().filter(|expectation| !expectation.passed).map(ToString::to_string).collect()
}

/// Describes a failed run: its failed expectations, the board, the last events, and the command
/// that repeats it. A run in real time has no such command.
pub(super) fn details(run: &RunResult, repeat: Option<&RepeatCommand>) -> Vec<String> {
    let mut lines = unmet(&run.expectations);
    let violations = run.violations.iter().rev().take(VIOLATIONS).rev();
    lines.extend(violations.map(|violation| {
        format!(
            "{} in turn {}, at {:.3} s: {}",
            violation.kind, violation.turn, violation.time, violation.message
        )
    }));
    let findings = run.findings.iter().take(VIOLATIONS);
    lines.extend(findings.map(|finding| format!("{}: {}", finding.kind, finding.message)));
    lines.push(String::new());
    lines.extend(run.board.lines().map(str::to_owned));
    lines.extend([String::new(), "last events:".to_owned()]);
    lines.extend(run.events.iter().rev().take(EVENTS).rev().map(ToString::to_string));
    if let Some(repeat) = repeat {
        lines.push(String::new());
        lines.push(repeat.seed(&run.scenario, run.seed));
    }
    lines
}
