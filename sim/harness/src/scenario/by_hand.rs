//! Playing a scenario by hand, and writing a run down as a scenario that repeats it.

use std::{
    collections::BTreeSet,
    path::{self, Path, PathBuf},
    sync::Arc,
};

use boardbench_hal::Instant;
use serde_json::{Map, Value, json};

use super::{AnyRig, Plan, Scenario, Seeds};
use crate::{Input, RunResult, expect::Expectations, rig::Rig};

impl Scenario {
    /// The same machine, firmware and faults, with no human, script, replay or expectations: it
    /// waits for [`Input`]s. None for a trace, which nobody can play.
    pub fn by_hand(&self) -> Option<Self> {
        let mut written = self.plan.written.clone();
        let is_console = matches!(self.rig, AnyRig::Console(_));
        written.retain(|key, _| !(key == "step" || key == "expect" || key == "game" && is_console));
        if let Some(Value::Object(human)) = written.get_mut("human") {
            human.retain(|key, _| key != "moves" && !key.starts_with("engine"));
        }
        let mut rig = self.rig.clone();
        if let AnyRig::Gantry(gantry) = &self.rig
            && let Some(free) = gantry.without_replay()
        {
            let settings = free.settings();
            written["game"] = settings["game"].clone();
            written["game"]["size"] = settings["hardware"]["board"]["size"].clone();
            rig = AnyRig::Gantry(Arc::new(free));
        }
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
        self.trace().is_none().then(|| Self { rig, plan: Arc::new(plan), ..self.clone() })
    }

    /// A gantry's firmware and build alone, since a real one brings its own human and its own faults.
    pub(crate) fn on_a_real_machine(&self) -> Self {
        let mut scenario = self.by_hand().expect("a gantry has no trace");
        let plan = Arc::get_mut(&mut scenario.plan).expect("it is new");
        plan.about = "On a real brick".to_owned();
        plan.faults.clear();
        plan.written.shift_remove("fault");
        scenario
    }

    /// The text of a file in `folder` that extends nothing, and repeats this run. If the run was by
    /// hand, its inputs become steps, and what came of them the expectations.
    pub(crate) fn to_toml(
        &self,
        run: &RunResult,
        inputs: &[(Instant, Input)],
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
            let violations = BTreeSet::from_iter(run.violations.iter().map(|one| one.kind));
            file.insert("step".into(), steps(inputs, end).into());
            file.insert("expect".into(), json!({ "moves": run.moves, "violations": violations }));
        }
        file.retain(|_, value| *value != json!({}) && *value != json!(""));
        toml::to_string(&file).expect("it was read from TOML")
    }

    /// Writes each path as `moved` has it; or else as it is from the working folder.
    pub(super) fn resolve_paths(
        &self,
        file: &mut Map<String, Value>,
        moved: impl Fn(&Path) -> Option<PathBuf>,
    ) {
        if let Some(Value::Object(firmware)) = file.get_mut("firmware")
            && firmware.shift_remove("pin_map").is_some()
        {
            firmware.insert("pins".into(), self.rig().settings()["firmware"]["pins"].clone());
        }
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

fn steps(inputs: &[(Instant, Input)], end: Instant) -> Vec<Value> {
    let millis = |time: std::time::Duration| format!("{} ms", time.as_nanos() as f64 / 1e6);
    let (mut steps, mut now) = (Vec::new(), Instant::START);
    for (time, input) in inputs {
        if *time > now {
            steps.push(json!({ "wait": millis(*time - now) }));
        }
        now = *time;
        steps.push(match input {
            Input::Place(cell) => json!({ "place": cell }),
            Input::Remove(cell) => json!({ "remove": cell }),
            Input::Press(key, None) => json!({ "press": key }),
            Input::Press(key, Some(hold)) => json!({ "press": key, "hold": millis(*hold) }),
            Input::Refill => json!({ "refill": true }),
            Input::Inject(fault) => json!({ "inject": fault.table() }),
            Input::Clear(fault) => json!({ "clear": fault.kind() }),
            Input::ClearAll(kind) => json!({ "clear": kind }),
        });
    }
    steps.push(json!({ "wait": millis(end - now) }));
    steps
}
