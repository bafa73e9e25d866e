//! Saving a run as a scenario that repeats it.

use std::{
    collections::BTreeSet,
    path::{self, Path, PathBuf},
    time::Duration,
};

use boardbench_hal::Instant;
use serde_json::{Map, Value, json};

use super::Scenario;
use crate::{Event, EventKind, FaultProgress, Input, Outcome, RunResult, Seeds};

/// An input that a person made, and when.
pub(crate) struct TimedInput {
    pub time: Instant,
    /// How many events came before it.
    pub events: usize,
    pub input: Input,
}

impl Scenario {
    /// The text of a self-contained scenario file in `folder` that repeats this run. If a person
    /// played the run, their inputs become steps and the results become expectations.
    pub(crate) fn to_toml(
        &self,
        run: &RunResult,
        inputs: &[TimedInput],
        events: &[Event],
        folder: &Path,
    ) -> String {
        let mut file = Map::new();
        file.insert("about".into(), self.about().into());
        file.extend([seed_entry(run.seed)]);
        file.extend(self.plan.written.clone());
        self.resolve_paths(&mut file, |path| {
            path::absolute(path).ok().filter(|_| path.exists() && !folder.as_os_str().is_empty())
        });
        if let Some(Value::Object(expect)) = file.get_mut("expect") {
            expect.retain(|key, _| !key.starts_with("overall."));
        }
        if self.plan.is_by_hand {
            let end = Instant::from_nanos((run.sim_time * 1e3).ceil() as u64 * 1_000_000);
            file.insert("step".into(), steps(inputs, events, end).into());
            file.insert("expect".into(), expectations(run, events));
            // A fault that was never due before the game stopped would make the saved scenario
            // fail.
            if let Some(faults) = file.shift_remove("fault") {
                let tables = faults.as_array().map_or(std::slice::from_ref(&faults), Vec::as_slice);
                let due = tables.iter().zip(&run.faults);
                let due = due.filter(|(_, progress)| **progress != FaultProgress::NotDue);
                file.insert("fault".into(), due.map(|(table, _)| table.clone()).collect());
            }
        }
        file.retain(|_, value| ![json!({}), json!([]), json!("")].contains(value));
        toml::to_string(&file).expect("it was read from TOML")
    }

    /// Rewrites each path in `file` with `moved`. Where that gives none, the path stays relative to
    /// the working directory.
    pub(super) fn resolve_paths(
        &self,
        file: &mut Map<String, Value>,
        moved: impl Fn(&Path) -> Option<PathBuf>,
    ) {
        self.rig.inline_files(file);
        let used = self.rig.used_files();
        for ([table, key], path) in used.paths {
            if let Some(Value::Object(table)) = file.get_mut(table) {
                table.insert(key.into(), moved(&path).unwrap_or(path).to_string_lossy().into());
            }
        }
        for ([table, key], paths) in used.path_lists {
            if let Some(list) = file.get_mut(table).and_then(|table| table.get_mut(key)) {
                let paths = paths.into_iter().map(|path| moved(&path).unwrap_or(path));
                *list = paths.map(|path| path.to_string_lossy().into_owned()).collect();
            }
        }
    }
}

/// The entry that selects one seed. TOML's integers are signed, so a large seed is written as text.
pub(super) fn seed_entry(seed: u64) -> (String, Value) {
    match i64::try_from(seed) {
        Ok(seed) => ("seed".into(), seed.into()),
        Err(_) => ("seeds".into(), Seeds::one(seed).to_string().into()),
    }
}

fn expectations(run: &RunResult, events: &[Event]) -> Value {
    use EventKind::{HumanTurn, RunEnded, TurnBegan};
    let violations: BTreeSet<_> = run.violations.iter().map(|violation| violation.kind).collect();
    let last = events
        .iter()
        .rfind(|event| matches!(event.kind, TurnBegan { .. } | HumanTurn | RunEnded { .. }));
    // The saved scenario finishes the turn that the person left, so it may have one more move.
    let is_mid_turn = last.is_some_and(|event| matches!(event.kind, TurnBegan { .. }));
    let key = if is_mid_turn && !run.moves.is_empty() { "reaches" } else { "moves" };
    let mut expect = json!({ key: run.moves, "violations": violations });
    if run.outcome == Outcome::GaveUp {
        expect["outcome"] = json!(run.outcome);
    }
    expect
}

fn millis(time: Duration) -> String {
    format!("{} ms", time.as_nanos() as f64 / 1e6)
}

/// The steps that pass the time from one input to the next. They wait for what the person saw
/// happen, so that the file still plays when the firmware is faster or slower.
fn waits(events: &[Event], mut from: Instant, to: Instant) -> Vec<Value> {
    use EventKind::{BallLanded, GameBegan, HumanTurn, MovePlayed};
    let mut steps = Vec::new();
    for event in events {
        if matches!(event.kind, HumanTurn | BallLanded { .. } | GameBegan | MovePlayed { .. }) {
            steps.push(json!({ "wait_for": event.kind.name() }));
            from = event.time;
        }
    }
    steps.extend((to > from).then(|| json!({ "wait": millis(to - from) })));
    steps
}

fn steps(inputs: &[TimedInput], events: &[Event], end: Instant) -> Vec<Value> {
    let (mut steps, mut now, mut seen) = (Vec::new(), Instant::START, 0);
    for TimedInput { time, events: before, input } in inputs {
        steps.extend(waits(&events[seen..*before], now, *time));
        (now, seen) = (*time, *before);
        steps.push(match input {
            Input::Place(cell) => json!({ "place": cell }),
            Input::Remove(cell) => json!({ "remove": cell }),
            Input::Press(key, None) => json!({ "press": key }),
            Input::Press(key, Some(hold)) => json!({ "press": key, "hold": millis(*hold) }),
            Input::Action(action, value) => json!({ *action: value }),
            Input::Inject(fault) => json!({ "inject": fault.table() }),
            Input::Clear(fault) => json!({ "clear": fault.kind() }),
            Input::ClearAll(kind) => json!({ "clear": kind }),
        });
    }
    steps.extend(waits(&events[seen..], now, end));
    // With no step at all, the simulated human would play.
    if steps.is_empty() {
        steps.push(json!({ "wait": 0 }));
    }
    steps
}
