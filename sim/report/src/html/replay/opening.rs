//! The cause at which a replay opens, and the earlier ones that may have led to it.

use std::collections::BTreeSet;

use boardbench_core::{EventKind, Expectation, Outcome, Recording, RunResult};
use boardbench_draw::cause::{self, Cause, Severity};
use boardbench_hal::Instant;

/// How many earlier causes are named beside the failure.
const LEADS: usize = 3;
const FAULT: &str = "fault-injected";

/// All that went wrong in a run, in the order of time.
pub(super) struct Causes {
    pub all: Vec<Cause>,
    /// The index of the one that failed the run.
    pub opening: usize,
    /// The indices of the earlier ones that may have led to it.
    pub leads: Vec<usize>,
}

impl Causes {
    pub(super) fn of(run: &RunResult, recording: &Recording) -> Self {
        let mut all = cause::causes(recording);
        all.extend(recording.events().iter().filter_map(|event| {
            let EventKind::FaultInjected { kind } = &event.kind else { return None };
            Some(Cause::new(event.time, Severity::Warning, FAULT, kind))
        }));
        all.sort_by_key(|cause| cause.time);
        let unmet = run.expectations.iter().find(|expectation| !expectation.passed);
        // A violation that the scenario allows is not why the run failed.
        let kind = match run.unexpected_violation() {
            Some(violation) => violation.kind.to_string(),
            None if run.outcome == Outcome::GaveUp => run.outcome.to_string(),
            None => unmet.map(|unmet| unmet.key.clone()).unwrap_or_default(),
        };
        let is_failure = |cause: &Cause| cause.severity == Severity::Error && cause.kind == kind;
        let opening = all.iter().position(is_failure).unwrap_or_else(|| {
            let cause = of_expectation(recording, kind.clone(), unmet);
            let index = all.partition_point(|other| other.time <= cause.time);
            all.insert(index, cause);
            index
        });
        let time = all[opening].time;
        let mut events = recording.events_until(time).iter();
        let began = events.rfind(|event| matches!(event.kind, EventKind::TurnBegan { .. }));
        let marked = cause::marked(&all, began.map_or(Instant::START, |event| event.time), time);
        // An injected fault may take many turns to show, and a display's defect counts to the end.
        let fault = all[..opening].iter().rposition(|cause| cause.kind == FAULT);
        let fault = fault
            .filter(|_| run.unexpected_violation().is_some() || run.outcome == Outcome::GaveUp);
        let is_lead = |&index: &usize| {
            let is_finding =
                run.findings.iter().any(|finding| finding.kind.to_string() == all[index].kind);
            fault == Some(index)
                || is_finding
                || marked.iter().any(|&cause| std::ptr::eq(cause, &all[index]))
        };
        let mut leads: Vec<_> = (0..opening).rev().filter(is_lead).collect();
        // The fault, and whatever is on a cell of the failure, matter more than what came later.
        leads.sort_by_key(|&index| {
            let is_on_a_cell =
                all[index].cells.iter().any(|cell| all[opening].cells.contains(cell));
            (fault != Some(index), !is_on_a_cell)
        });
        let mut kinds = BTreeSet::new();
        leads.retain(|&index| kinds.insert(&all[index].kind));
        leads.truncate(LEADS);
        leads.sort_unstable();
        Self { all, opening, leads }
    }

    pub(super) fn opening(&self) -> &Cause {
        &self.all[self.opening]
    }
}

/// Places an expectation's failure at the last change of its measured value, or at the end of the
/// run if that value never changes.
fn of_expectation(recording: &Recording, kind: String, unmet: Option<&Expectation>) -> Cause {
    let end = recording.summary().end;
    let is_final = |time: &Instant| {
        let mut all = recording.expectations(*time).into_iter();
        unmet.is_some_and(|unmet| {
            all.any(|then| then.key == unmet.key && then.measured == unmet.measured)
        })
    };
    // The recorder judges the expectations at the whole millisecond after an event.
    let times = recording
        .events()
        .iter()
        .rev()
        .map(|event| super::instant(super::millis(event.time)).min(end));
    let settled = times.take_while(is_final).last().filter(|_| !is_final(&Instant::START));
    let message =
        unmet.map(|unmet| format!("expected {}, measured {}", unmet.wanted, unmet.message));
    Cause::new(settled.unwrap_or(end), Severity::Error, kind, message.unwrap_or_default())
}
