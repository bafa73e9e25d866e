//! The moments of a run at which something went wrong.

use std::collections::BTreeSet;

use boardbench_core::{
    Event, EventKind, Recording, SourceLine, TaskStack, Violation,
    ViolationKind::{FirmwareFault, NoBall, Timeout, VanePosition},
};
use boardbench_hal::{Cell, Instant};

use crate::replay_state::instant_at;

/// How much a cause matters, from the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The machine went wrong, which good firmware may survive.
    Warning,
    /// A violation, a failed step of a script, or firmware that gave up.
    Error,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cause {
    pub time: Instant,
    pub severity: Severity,
    /// The name of the violation, the finding or the event, such as `misread`.
    pub kind: String,
    pub message: String,
    /// What the referee knows of how it came about, a sentence at a time.
    pub explanation: Vec<String>,
    pub cells: Vec<Cell>,
    /// The line at fault and then its callers, as far as they are known.
    pub calls: Vec<SourceLine>,
    /// Where each task was.
    pub stacks: Vec<TaskStack>,
}

impl Cause {
    /// A cause with no cells, calls or explanation.
    pub fn new(
        time: Instant,
        severity: Severity,
        kind: impl ToString,
        message: impl ToString,
    ) -> Self {
        Self {
            time,
            severity,
            kind: kind.to_string(),
            message: message.to_string(),
            explanation: Vec::new(),
            cells: Vec::new(),
            calls: Vec::new(),
            stacks: Vec::new(),
        }
    }

    fn of_event(event: &Event) -> Option<Self> {
        let (mut severity, mut cells) = (Severity::Warning, Vec::new());
        let message = match &event.kind {
            EventKind::Misread { cell, colour, truth } => {
                cells.push(*cell);
                format!("read {cell} as {colour}; it is {truth}")
            }
            EventKind::PinMissed { axis, pin } => {
                format!("passed {axis} pin {pin} without reading it")
            }
            EventKind::GearSkipped { axis } => format!("the {axis} gear skipped a tooth"),
            EventKind::Jam => "the hopper gave no ball".to_owned(),
            EventKind::DoubleDrop => "the hopper gave two balls".to_owned(),
            EventKind::VaneOutOfPosition => "the stroke brought no ball to the outlet".to_owned(),
            EventKind::GaveUp { reason } => {
                severity = Severity::Error;
                reason.clone()
            }
            _ => return None,
        };
        let calls = event.source.as_deref().cloned().into_iter().collect();
        Some(Self { cells, calls, ..Self::new(event.time, severity, event.kind.name(), message) })
    }
}

/// Lists a run's causes in the order of time.
pub fn causes(recording: &Recording) -> Vec<Cause> {
    let mut causes: Vec<_> = recording.events().iter().filter_map(Cause::of_event).collect();
    causes.extend(recording.summary().findings.iter().map(|finding| {
        Cause::new(instant_at(finding.time), Severity::Warning, finding.kind, &finding.message)
    }));
    causes.extend(recording.violations().iter().map(|violation| Cause {
        explanation: violation.explanation.clone(),
        cells: cells_at_fault(violation).to_vec(),
        calls: violation.source.iter().chain(&violation.callers).cloned().collect(),
        stacks: violation.stacks.clone(),
        ..Cause::new(
            instant_at(violation.time),
            Severity::Error,
            violation.kind,
            &violation.message,
        )
    }));
    let failed_steps = recording.steps().iter().filter(|(_, step)| !step.passed);
    causes.extend(failed_steps.map(|(time, step)| {
        let message = format!("{}; wanted {}", step.message, step.wanted);
        Cause::new(*time, Severity::Error, &step.key, message)
    }));
    causes.sort_by_key(|cause| cause.time);
    causes
}

/// The cells to mark on the board for a violation.
pub fn cells_at_fault(violation: &Violation) -> &[Cell] {
    match violation.kind {
        // On the gantry, these name the human's last stone, which did nothing wrong.
        FirmwareFault | Timeout | NoBall | VanePosition => &[],
        _ => &violation.cells,
    }
}

/// The causes to mark on the board at `time`, with the latest last. These are all the causes of the
/// current turn and, for each cell of this turn's errors, the last earlier cause on that cell.
pub fn marked(causes: &[Cause], turn_began: Instant, time: Instant) -> Vec<&Cause> {
    let past = &causes[..causes.partition_point(|cause| cause.time <= time)];
    let (earlier, current) = past.split_at(past.partition_point(|cause| cause.time < turn_began));
    let errors = current.iter().filter(|cause| cause.severity == Severity::Error);
    let cells: BTreeSet<_> = errors.flat_map(|error| &error.cells).collect();
    let last_on = |cell| earlier.iter().rfind(|cause| cause.cells.contains(cell));
    cells.into_iter().filter_map(last_on).chain(current).collect()
}

/// Whether such events come many times a second, and would bury the rest in a list.
pub fn is_routine(event: &EventKind) -> bool {
    use EventKind::*;
    matches!(
        event,
        Motor { .. }
            | Sound { .. }
            | PinReached { .. }
            | ColourRead { .. }
            | Position { .. }
            | Released { .. }
            | CursorSeen { .. }
            | PictureChanged { .. }
            | Lcd { .. }
            | StrokeBegan
            | BallReleased
    )
}
