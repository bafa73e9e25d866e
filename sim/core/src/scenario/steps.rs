//! Reading a script's steps.

use std::time::Duration;

use boardbench_config::{Field, Form, Node, ScenarioError, keys, of};
use boardbench_hal::Cell;
use boardbench_units::Time;

use super::{faults::read_fault, read_duration};
use crate::{
    Input, Key,
    expect::Expectations,
    limits,
    rig::{Rig, Vocabulary},
};

/// The optional keys of a step, each with the only action that accepts it.
const OPTIONS: [(&str, &str); 2] = [("within", "wait_for"), ("hold", "press")];
const DEFAULT_WITHIN: Duration = Duration::from_secs(600);

pub(crate) enum Step {
    Wait(Duration),
    WaitFor { event: &'static str, within: Duration },
    Press { key: Key, hold: Duration },
    Apply { input: Input, wanted: String },
    Expect(Expectations),
}

/// The keys of a step on this rig.
pub(super) fn fields(known: &Vocabulary) -> Vec<Field> {
    let common = keys! {
        /// Lets time pass.
        wait = of::<Time>(),
        /// Puts down one of the human's stones. With a cursor, it waits for the human's turn,
        /// steers to the cell, presses SET, and goes on once the move shows.
        place = of::<Cell>(),
        /// Takes any stone away.
        remove = of::<Cell>(),

        /// Checks the run so far. It takes the keys of `[expect]`, except `overall`.
        expect = Form::Table(Vec::new()),
        /// How long `wait_for` waits before the run fails.
        within = of::<Time>() => Time(DEFAULT_WITHIN.as_secs_f64()),
        /// How long `press` holds the button. By default it is `human.hold`.
        hold = of::<Time>(),
    };
    let faults = Form::names(known.faults);
    let mut fields = vec![
        Field::new(
            "wait_for",
            "Waits for the next event of this name. `human-turn` is also met if that turn has \
             already come.",
            Form::names(known.events),
        ),
        Field::new(
            "press",
            "Presses a button. The script goes on at once, but a later press waits until 100 ms \
             after the release.",
            Form::names(known.keys),
        ),
        Field::new(
            "inject",
            "Starts a fault: by its kind, or as a table with `kind` and its settings.",
            Form::Either(vec![faults.clone(), Form::Table(Vec::new())]),
        ),
        Field::new("clear", "Ends every fault of this kind.", faults),
    ];
    fields.extend(common.fields());
    fields.extend(known.own_actions.fields());
    let names = keys_of(known);
    fields.retain(|field| names.contains(&field.name.as_str()));
    fields
}

fn keys_of(known: &Vocabulary) -> Vec<&'static str> {
    [known.actions, &OPTIONS.map(|(option, _)| option)].concat()
}

pub(super) fn read_all(root: &Node, rig: &dyn Rig) -> Result<Vec<Step>, ScenarioError> {
    let Some(list) = root.get("step") else { return Ok(Vec::new()) };
    let steps = list.items().iter().map(|table| read(table, rig)).collect::<Result<Vec<_>, _>>()?;
    let waited = steps.iter().map(|step| match step {
        Step::Wait(time) | Step::Press { hold: time, .. } => *time,
        _ => Duration::ZERO,
    });
    if waited.sum::<Duration>() > limits::TIME {
        return Err(list.error(format!(
            "a script may wait for at most {} h in all",
            limits::TIME.as_secs() / 3600
        )));
    }
    let human = root.section("human");
    match human.get("moves").or(human.get("engine")) {
        Some(unused) if !steps.is_empty() => Err(unused.error(
            "a script takes the human's place; give steps, or moves and an engine, not both",
        )),
        _ => Ok(steps),
    }
}

fn read(table: &Node, rig: &dyn Rig) -> Result<Step, ScenarioError> {
    let known = rig.vocabulary();
    table.only(&keys_of(known))?;
    let mut actions = table.entries()?.iter().filter_map(|(key, node)| {
        Some((*known.actions.iter().find(|action| *action == key)?, node))
    });
    let (action, node) = actions
        .next()
        .ok_or_else(|| table.error(format!("a step needs one of {}", known.actions.join(", "))))?;
    if let Some((_, second)) = actions.next() {
        return Err(
            second.error(format!("this step already has `{action}`; start another [[step]]"))
        );
    }
    if let Some((option, owner)) =
        OPTIONS.iter().find(|(option, owner)| *owner != action && table.get(option).is_some())
    {
        return Err(table.section(option).error(format!("this goes with `{owner}` only")));
    }
    let apply = |input, what: &dyn std::fmt::Display| Step::Apply {
        input,
        wanted: format!("{action} {what}"),
    };
    Ok(match action {
        "wait" => Step::Wait(read_duration(table, "wait")?.unwrap_or_default()),
        "wait_for" => Step::WaitFor {
            event: node.one_of("event", known.events)?,
            within: read_duration(table, "within")?.unwrap_or(DEFAULT_WITHIN),
        },
        "press" => {
            let key = node.one_of("button", known.keys)?;
            Step::Press { key, hold: read_duration(table, "hold")?.unwrap_or(rig.default_hold()) }
        }
        "place" => rig.read_cell(node).map(|cell| apply(Input::Place(cell), &cell))?,
        "remove" => rig.read_cell(node).map(|cell| apply(Input::Remove(cell), &cell))?,

        "inject" => read_fault(node, &["kind"], rig)
            .map(|fault| apply(Input::Inject(fault.clone()), &fault.kind()))?,
        "clear" => node
            .one_of("fault", known.faults)
            .map(|kind| apply(Input::ClearAll(kind.into()), &kind))?,
        "expect" => Step::Expect(Expectations::read_step(node, rig)?),
        _ => Step::Apply {
            wanted: rig.read_action(action, node)?,
            input: Input::Action(action, node.read()?),
        },
    })
}
