//! Playing a scenario by hand, and writing a run down as a scenario that repeats it.

use std::{
    collections::BTreeSet,
    path::{self, Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use boardbench_hal::Instant;
use serde_json::{Map, Value, json};

use super::{Plan, Scenario};
use crate::{
    Event, EventKind, FaultProgress, Input, Outcome, RunResult, Seeds, expect::Expectations,
};

/// Something that a person did.
pub(crate) struct TimedInput {
    pub time: Instant,
    /// How many events came before it.
    pub events: usize,
    pub input: Input,
}

impl Scenario {
    /// The same machine, firmware and faults, with no human, script, replay or expectations: it
    /// waits for [`Input`]s. None for a trace, which nobody can play.
    pub fn by_hand(&self) -> Option<Self> {
        if self.trace().is_some() {
            return None;
        }
        let mut written = self.plan.written.clone();
        written.retain(|key, _| key != "step" && key != "expect");
        if let Some(Value::Object(human)) = written.get_mut("human") {
            human.retain(|key, _| key != "moves" && !key.starts_with("engine"));
        }
        let rig = self.rig.by_hand(&mut written);
        written.retain(|_, table| *table != json!({}));
        let plan = Plan {
            name: self.plan.name.clone(),
            about: "Played by hand".to_owned(),
            written,
            faults: self.plan.faults.clone(),
            steps: Vec::new(),
            expectations: Expectations::no_violations(),
            overall: Default::default(),
            is_by_hand: true,
            files: self.plan.files.clone(),
        };
        Some(Self { rig, plan: Arc::new(plan), ..self.clone() })
    }

    /// Its firmware and build alone, since a real machine brings its own human and its own faults.
    /// None for a trace.
    pub fn on_a_real_machine(&self) -> Option<Self> {
        let mut scenario = self.by_hand()?;
        let plan = Arc::get_mut(&mut scenario.plan).expect("it is new");
        plan.about = "On a real brick".to_owned();
        plan.faults.clear();
        plan.written.shift_remove("fault");
        Some(scenario)
    }

    /// The text of a file in `folder` that extends nothing, and repeats this run. If the run was by
    /// hand, its inputs become steps, and what came of them the expectations.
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
            // A fault that the game stopped short of would fail the file.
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

    /// Writes each path as `moved` has it; or else as it is from the working folder.
    pub(super) fn resolve_paths(
        &self,
        file: &mut Map<String, Value>,
        moved: impl Fn(&Path) -> Option<PathBuf>,
    ) {
        self.rig.inline_files(file);
        for ([table, key], path) in self.rig().paths() {
            if let Some(Value::Object(table)) = file.get_mut(table) {
                table.insert(key.into(), moved(&path).unwrap_or(path).to_string_lossy().into());
            }
        }
    }
}

/// TOML's integers end halfway through the seeds.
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
    // The file plays out the turn that the person left, and so may have one move more.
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
