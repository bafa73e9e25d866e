//! The list of a replay's events, with its causes among them.

use boardbench_core::{Event, EventKind, Recording};
use boardbench_draw::cause::{Cause, Severity, is_routine};
use serde::Serialize;

use super::{
    CHARS_MAX, millis,
    opening::Causes,
    program::{Program, Stack},
};
use crate::html::detail::shortened;

/// If not all events fit, those nearest to the failure are kept. A routine event counts as this
/// many times further away.
const ROUTINE_WEIGHT: u64 = 20;

/// Each variant is named after its class in the style sheet.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Rank {
    Routine,
    Plain,
    Warning,
    Error,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Role {
    Opening,
    Lead,
}

#[derive(Serialize)]
pub(super) struct Row {
    pub time: u64,
    rank: Rank,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<Role>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stacks: Vec<Stack>,
}

enum Entry<'a> {
    Event(&'a Event),
    Cause(&'a Cause, Option<Role>),
}

/// Returns at most `limit` rows, which are those nearest to the failure, and the number left out.
pub(super) fn of(
    recording: &Recording,
    causes: &Causes,
    limit: usize,
    program: &mut Program,
) -> (Vec<Row>, usize) {
    let is_cause = |event: &Event| {
        let from = causes.all.partition_point(|cause| cause.time < event.time);
        let mut same_time = causes.all[from..].iter().take_while(|cause| cause.time == event.time);
        matches!(event.kind, EventKind::Violation { .. })
            || same_time.any(|cause| cause.kind == event.kind.name())
    };
    let events = recording.events().iter().filter(|event| !is_cause(event));
    let events = events.map(|event| (event.time, rank(&event.kind), Entry::Event(event)));
    let others = causes.all.iter().enumerate().map(|(index, cause)| {
        let rank = if cause.severity == Severity::Error { Rank::Error } else { Rank::Warning };
        let role = (index == causes.opening).then_some(Role::Opening);
        let role = role.or(causes.leads.contains(&index).then_some(Role::Lead));
        (cause.time, rank, Entry::Cause(cause, role))
    });
    let mut all: Vec<_> = events.chain(others).enumerate().collect();
    let (failure, omitted) = (millis(causes.opening().time), all.len().saturating_sub(limit));
    all.sort_by_key(|(_, (time, rank, entry))| match entry {
        Entry::Cause(_, Some(_)) => 0,
        _ => {
            (1 + millis(*time).abs_diff(failure))
                * if *rank == Rank::Routine { ROUTINE_WEIGHT } else { 1 }
        }
    });
    all.truncate(limit);
    all.sort_by_key(|(index, (time, _, entry))| {
        let is_end = matches!(entry, Entry::Event(Event { kind: EventKind::RunEnded { .. }, .. }));
        (*time, is_end, *index)
    });
    let rows = all.into_iter().map(|(_, (time, rank, entry))| {
        let (text, role, stacks) = match entry {
            Entry::Event(event) => {
                let stacks = event.source.iter().map(|line| program.stack("", [line.as_ref()]));
                (event.kind.to_string(), None, stacks.collect())
            }
            Entry::Cause(cause, role) => {
                (format!("{}: {}", cause.kind, cause.message), role, stacks(cause, program))
            }
        };
        Row { time: millis(time), rank, text: shortened(&text, CHARS_MAX), role, stacks }
    });
    (rows.collect(), omitted)
}

fn rank(event: &EventKind) -> Rank {
    if is_routine(event) { Rank::Routine } else { Rank::Plain }
}

/// The calls at fault, and then where the tasks were.
fn stacks(cause: &Cause, program: &mut Program) -> Vec<Stack> {
    let tasks = cause.stacks.iter().filter(|stack| stack.calls != cause.calls);
    let tasks = tasks.map(|stack| (stack.task.as_str(), &stack.calls));
    let all = [("", &cause.calls)].into_iter().chain(tasks).filter(|(_, calls)| !calls.is_empty());
    all.map(|(task, calls)| program.stack(task, calls)).collect()
}
