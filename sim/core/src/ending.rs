//! The words for how a run ended, which the terminal, the web page and the window share.

use std::fmt;

use crate::{Outcome, RunResult, Violation, ViolationKind};

/// How a run ended, and whether its scenario accepts that.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ending {
    passed: bool,
    outcome: Outcome,
    /// The violation that stopped the run.
    violation: Option<ViolationKind>,
}

impl Ending {
    /// The ending of a run that had these violations.
    pub fn new(passed: bool, outcome: Outcome, violations: &[Violation]) -> Self {
        let kinds = || violations.iter().map(|violation| violation.kind);
        let violation = kinds().rfind(|kind| kind.aborts()).or(kinds().next_back());
        Self { passed, outcome, violation: violation.filter(|_| outcome == Outcome::Aborted) }
    }

    /// The ending of a finished run.
    pub fn of(run: &RunResult) -> Self {
        Self::new(run.passed, run.outcome, &run.violations)
    }

    /// The verdict with the ending, such as `PASS: stopped by no-ball as the scenario allows`.
    pub fn verdict(self) -> String {
        match (self.passed, self.outcome) {
            (true, _) => format!("PASS: {self}"),
            (false, Outcome::Aborted | Outcome::GaveUp) => format!("FAIL: {self}"),
            // A bare "FAIL: robot-win" would blame the outcome.
            (false, _) => format!("FAIL: {self}, with an expectation not met"),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.passed, self.outcome, self.violation) {
            (true, _, Some(kind)) => write!(f, "stopped by {kind} as the scenario allows"),
            (true, Outcome::Aborted, None) => write!(f, "stopped as the scenario allows"),
            (true, Outcome::GaveUp, _) => write!(f, "gave up as the scenario allows"),
            (true, Outcome::Unfinished, _) => write!(f, "ran to the end of the scenario"),
            (false, outcome, Some(kind)) => write!(f, "{outcome} ({kind})"),
            (_, outcome, None) => outcome.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use boardbench_hal::Instant;

    use super::*;

    #[test]
    fn an_expected_failure_says_that_it_is_allowed() {
        let violations = [ViolationKind::NoBall, ViolationKind::InTheWay]
            .map(|kind| Violation::new(kind, 1, Instant::START, String::new()));
        let verdict = |passed, outcome| Ending::new(passed, outcome, &violations).verdict();
        assert_eq!(
            verdict(true, Outcome::Aborted),
            "PASS: stopped by no-ball as the scenario allows"
        );
        assert_eq!(verdict(false, Outcome::Aborted), "FAIL: aborted (no-ball)");
        assert_eq!(verdict(true, Outcome::GaveUp), "PASS: gave up as the scenario allows");
        assert_eq!(verdict(true, Outcome::RobotWin), "PASS: robot-win");
        assert_eq!(verdict(true, Outcome::Unfinished), "PASS: ran to the end of the scenario");
    }
}
