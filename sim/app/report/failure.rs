//! The account of one failure, which the terminal and JUnit share.

use boardbench_core::{Expectation, RunResult};

use super::Repeat;

/// How many violations, and how many of the last events, a failure lists.
const VIOLATIONS: usize = 5;
const EVENTS: usize = 12;

/// A line for each expectation that did not hold.
pub(super) fn unmet(expectations: &[Expectation]) -> Vec<String> {
    expectations.iter().filter(|one| !one.passed).map(ToString::to_string).collect()
}

/// Expected against measured, the board, the last events, and the command that repeats it.
/// No command repeats a run in real time.
pub(super) fn account(run: &RunResult, repeat: Option<&Repeat>) -> Vec<String> {
    let mut lines = unmet(&run.expectations);
    let violations = run.violations.iter().rev().take(VIOLATIONS).rev();
    lines.extend(violations.map(|one| {
        format!("{} in turn {}, at {:.3} s: {}", one.kind, one.turn, one.time, one.message)
    }));
    let findings = run.findings.iter().take(VIOLATIONS);
    lines.extend(findings.map(|one| format!("{}: {}", one.kind, one.message)));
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
