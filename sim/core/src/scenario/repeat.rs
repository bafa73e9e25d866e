//! Saving a failed run as a scenario that reproduces it on any computer.

use std::{path::Path, time::Duration};

use boardbench_config::relative_path;
use boardbench_hal::{Cell, Instant};
use serde_json::{Map, Value, json};

use super::{Scenario, save::seed_entry};
use crate::{Occurrence, RunResult, fault::FaultHistory};

impl Scenario {
    /// The text of a self-contained scenario file in `folder` that should reproduce this failed run
    /// on any computer. Use [`RunResult::differences`] to check that it does.
    ///
    /// Each occurrence of a fault gets a fixed time, and the rig replaces whatever another computer
    /// might not reproduce. The game is expected to reach the position in which it failed. Paths
    /// are relative to `folder`, except those of embedded files.
    pub fn repeating(&self, run: &RunResult, folder: &Path) -> String {
        let mut file = Map::new();
        file.insert("about".into(), format!("Seed {} of {}", run.seed, self.name()).into());
        file.extend([seed_entry(run.seed)]);
        file.extend(self.plan.written.clone());
        self.resolve_paths(&mut file, |path| relative_path(folder, path));
        self.rig().make_portable(&mut file, &run.placements);
        // These tables go at the end of the file.
        let [_, steps, expect] = ["fault", "step", "expect"].map(|key| file.shift_remove(key));
        file.retain(|_, value| *value != json!({}));

        let mut text = String::from("# When this was saved, these failed:\n");
        for unmet in run.expectations.iter().filter(|expectation| !expectation.passed) {
            let line = unmet.to_string();
            text += &format!("#   {}\n", line.replace(char::is_control, " "));
        }
        text += &to_toml(&file.into());
        let FaultHistory { injected, natural, turns } = &run.fault_history;
        for (occurrences, remark) in
            [(injected, ""), (natural, "# The machine did this by itself.\n")]
        {
            for occurrence in occurrences {
                text += &format!(
                    "\n{remark}{}",
                    to_toml(&json!({ "fault": [occurrence.table(turns)] }))
                );
            }
        }
        if let Some(steps) = steps {
            text += &format!("\n{}", to_toml(&json!({ "step": steps })));
        }
        let mut expect = expect.and_then(|table| table.as_object().cloned()).unwrap_or_default();
        expect.retain(|key, _| !key.starts_with("overall."));
        let position = position_of_failure(run);
        if !position.is_empty() {
            expect.entry("reaches").or_insert(json!(position));
        }
        if !expect.is_empty() {
            text += &format!("\n{}", to_toml(&json!({ "expect": expect })));
        }
        text
    }
}

/// The moves that led to the failure. Without them, firmware that plays a different game on the
/// same seed would pass with its bug still there.
pub(super) fn position_of_failure(run: &RunResult) -> Vec<Cell> {
    let failed = || run.expectations.iter().filter(|expectation| !expectation.passed);
    // These expect moves that were not played, so no fix could satisfy them and `reaches` too.
    let names_moves = |key: &str| {
        key.split('.')
            .next_back()
            .is_some_and(|last| ["moves", "reaches", "robot", "human"].contains(&last))
    };
    if failed().any(|expectation| names_moves(&expectation.key)) {
        return Vec::new();
    }
    let is_a_violation = failed().any(|expectation| expectation.key == "violations");
    let last = run.violations.last().filter(|_| is_a_violation);
    // If that kind of violation recurs, the game must reach its first occurrence.
    let first =
        run.violations.iter().find(|other| last.is_some_and(|last| last.kind == other.kind));
    let end = first.map_or(f64::INFINITY, |violation| violation.time);
    run.placements.iter().take_while(|placed| placed.time < end).map(|placed| placed.cell).collect()
}

fn to_toml(tables: &Value) -> String {
    toml::to_string(tables).expect("it was read from TOML")
}

impl Occurrence {
    /// The occurrence as a `[[fault]]` table. It is timed from the start of its turn, so that it
    /// stays in that turn when the firmware changes.
    fn table(&self, turns: &[(u32, Instant)]) -> Value {
        let seconds = |time: Duration| Value::from(format!("{} s", time.as_nanos() as f64 / 1e9));
        let mut table = Map::from_iter([("kind".to_owned(), Value::Null)]);
        table.extend(self.fault.table().as_object().cloned().unwrap_or_default());
        let (key, trigger) = match turns.iter().rfind(|(_, began)| *began <= self.at) {
            Some(&(turn, began)) => {
                table.insert("turn".into(), turn.into());
                ("after", began)
            }
            None => ("at", Instant::START),
        };
        if self.at > trigger {
            table.insert(key.to_owned(), seconds(self.at - trigger));
        }
        if let Some(lasts) = self.lasts {
            table.insert("lasts".to_owned(), seconds(lasts));
        }
        table.into()
    }
}

impl RunResult {
    /// Describes how the failure of `other` differs from this run's.
    ///
    /// The list is empty if both have the same failed expectations, moves and outcome, and the same
    /// violations in the same turns. Times and metrics may still differ, unless the digests are
    /// equal.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let facts = |run: &Self| {
            let failed = run.expectations.iter().filter(|expectation| !expectation.passed);
            let failed = failed.map(|expectation| expectation.key.clone());
            let violations = run
                .violations
                .iter()
                .map(|violation| format!("{} in turn {}", violation.kind, violation.turn));
            [failed.collect::<Vec<_>>(), violations.collect(), vec![run.outcome.to_string()]]
                .map(|items| crate::list(items, ", "))
        };
        let pairs = facts(self).into_iter().zip(facts(other));
        let mut found: Vec<_> = ["failed expectations", "violations", "outcome"]
            .into_iter()
            .zip(pairs)
            .filter(|(_, (own, others))| own != others)
            .map(|(what, (own, others))| format!("{what}: {others}, and not {own}"))
            .collect();
        if self.moves != other.moves {
            let shared = self.moves.iter().zip(&other.moves).take_while(|(a, b)| a == b).count();
            found.push(format!("the games diverge at move {}", shared + 1));
        }
        found
    }
}
