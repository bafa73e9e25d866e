//! Faults on cue: reading them, and starting and ending them on time.

use std::time::Duration;

use boardbench_hal::Instant;

use super::read_duration;
use crate::{
    Event, EventKind, Fault, Input, ScenarioError,
    document::{Node, Value},
    limits,
    rig::Rig,
};

#[derive(Debug, Clone)]
pub(crate) struct PlannedFault {
    fault: Fault,
    cue: Cue,
    lasts: Option<Duration>,
}

#[derive(Debug, Clone, Copy)]
enum Cue {
    At(Instant),
    Turn(u32),
}

pub(super) fn read_all(root: &Node, rig: &dyn Rig) -> Result<Vec<PlannedFault>, ScenarioError> {
    let tables = root.get("fault").map(Node::items).unwrap_or_default();
    if let Some(extra) = tables.get(limits::FAULTS) {
        return Err(extra.error(format!("a scenario may have at most {} faults", limits::FAULTS)));
    }
    tables.iter().map(|table| read_planned(table, rig)).collect()
}

fn read_planned(table: &Node, rig: &dyn Rig) -> Result<PlannedFault, ScenarioError> {
    let fault = read_fault(table, &["kind", "turn", "at", "lasts"], rig)?;
    let cue = match (table.read_key("turn")?, read_duration(table, "at")?) {
        (Some(_), Some(_)) => {
            return Err(table.section("at").error("give `turn` or `at`, not both"));
        }
        (Some(turn @ 1..), None) => Cue::Turn(turn),
        (_, at) => Cue::At(Instant::START + at.unwrap_or_default()),
    };
    Ok(PlannedFault { fault, cue, lasts: read_duration(table, "lasts")? })
}

/// Reads a fault from its name alone, or from a table whose `other` keys are not its settings.
pub(super) fn read_fault(
    node: &Node,
    other: &[&str],
    rig: &dyn Rig,
) -> Result<Fault, ScenarioError> {
    let (kind, settings) = match node.value {
        Value::Table(_) => (node.get("kind"), node.without(other)?),
        _ => (Some(node), Node::table(node.origin.clone(), [])),
    };
    let kind = kind
        .ok_or_else(|| node.error("the key `kind` is missing"))?
        .one_of("fault", rig.vocabulary().faults)?;
    let tagged = Node::table(node.origin.clone(), [(kind.to_owned(), settings)]);
    rig.read_fault(&tagged).map_err(|error| error.also_known(&node.origin, other))
}

pub(super) fn defaults(rig: &dyn Rig) -> Vec<serde_json::Value> {
    let table = |&kind: &&str| {
        let fault = read_fault(&Node::plain("", Value::Text(kind.into())), &[], rig);
        // On a small board, a default pin may not exist.
        fault.map_or_else(|_| serde_json::json!({ "kind": kind }), |fault| fault.table())
    };
    rig.vocabulary().faults.iter().map(table).collect()
}

/// The faults of one run that have yet to start or end.
pub(crate) struct FaultClock {
    waiting: Vec<PlannedFault>,
    ending: Vec<(Instant, Fault)>,
}

impl FaultClock {
    pub(crate) fn new(faults: &[PlannedFault]) -> Self {
        Self { waiting: faults.to_vec(), ending: Vec::new() }
    }

    pub(crate) fn see(&mut self, event: &Event) {
        let EventKind::TurnBegan { turn } = event.kind else { return };
        for planned in &mut self.waiting {
            if matches!(planned.cue, Cue::Turn(due) if due == turn) {
                planned.cue = Cue::At(event.time);
            }
        }
    }

    pub(crate) fn next_due(&self) -> Instant {
        let starts = self.waiting.iter().filter_map(PlannedFault::start);
        starts.chain(self.ending.iter().map(|(end, _)| *end)).min().unwrap_or(Instant::NEVER)
    }

    pub(crate) fn take_due(&mut self, now: Instant) -> Option<Input> {
        if let Some(index) = self.ending.iter().position(|(end, _)| *end <= now) {
            return Some(Input::Clear(self.ending.remove(index).1));
        }
        let index = self
            .waiting
            .iter()
            .position(|planned| planned.start().is_some_and(|start| start <= now))?;
        let planned = self.waiting.remove(index);
        self.ending.extend(planned.lasts.map(|lasts| (now + lasts, planned.fault.clone())));
        Some(Input::Inject(planned.fault))
    }

    /// A fault that never happened would otherwise pass for one that was survived.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.waiting.iter().map(|planned| {
            let due = match planned.cue {
                Cue::At(time) => format!("at {time}"),
                Cue::Turn(turn) => format!("in turn {turn}"),
            };
            format!("the run ended before the fault {}, due {due}", planned.fault.kind())
        })
    }
}

impl PlannedFault {
    fn start(&self) -> Option<Instant> {
        match self.cue {
            Cue::At(time) => Some(time),
            Cue::Turn(_) => None,
        }
    }
}
