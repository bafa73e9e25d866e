//! Writing a failed run down as a scenario that leaves nothing to the machine it runs on.

use std::{path::Path, time::Duration};

use boardbench_config::relative_path;
use boardbench_hal::{Cell, Instant};
use serde_json::{Map, Value, json};

use super::{Scenario, by_hand::seed_entry};
use crate::{Occurrence, RunResult, fault::FaultHistory};

impl Scenario {
    /// The text of a file in `folder` that extends nothing, and is meant to repeat one of this
    /// scenario's failed runs on any machine. Whether it does is for
    /// [`RunResult::differences`] to say.
    ///
    /// Each occurrence of a fault is given its time, and the rig replaces whatever another computer
    /// might not repeat. The game must reach
    /// the position in which it failed. Paths start from `folder`; that of an embedded file stays as
    /// it is.
    pub fn repeating(&self, run: &RunResult, folder: &Path) -> String {
        let mut file = Map::new();
        file.insert("about".into(), format!("Seed {} of {}", run.seed, self.name()).into());
        file.extend([seed_entry(run.seed)]);
        file.extend(self.plan.written.clone());
        self.resolve_paths(&mut file, |path| relative_path(folder, path));
        self.rig().make_portable(&mut file, &run.placements);
        // The tables that are read last stand last.
        let [_, steps, expect] = ["fault", "step", "expect"].map(|key| file.shift_remove(key));
        file.retain(|_, value| *value != json!({}));

        let mut text = String::from("# When this was saved, these failed:\n");
        for unmet in run.expectations.iter().filter(|one| !one.passed) {
            let line =
                format!("{}: expected {}, measured {}", unmet.key, unmet.wanted, unmet.message);
            text += &format!("#   {}\n", line.replace(char::is_control, " "));
        }
        text += &to_toml(&file.into());
        let FaultHistory { injected, natural, turns } = &run.fault_history;
        for (incidents, remark) in
            [(injected, ""), (natural, "# The machine did this by itself.\n")]
        {
            for incident in incidents {
                text +=
                    &format!("\n{remark}{}", to_toml(&json!({ "fault": [incident.table(turns)] })));
            }
        }
        steps.iter().for_each(|steps| text += &format!("\n{}", to_toml(&json!({ "step": steps }))));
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

/// The moves that led to the failure. On a seed alone, firmware that plays another game would
/// pass with its bug still there.
fn position_of_failure(run: &RunResult) -> Vec<Cell> {
    let failed = || run.expectations.iter().filter(|expectation| !expectation.passed);
    // These ask for other moves than were played, so no fix could meet both.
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
    // Where one kind recurs, its first time is the one to reach.
    let first =
        run.violations.iter().find(|other| last.is_some_and(|last| last.kind == other.kind));
    let end = first.map_or(f64::INFINITY, |violation| violation.time);
    run.placements.iter().take_while(|placed| placed.time < end).map(|placed| placed.cell).collect()
}

fn to_toml(tables: &Value) -> String {
    toml::to_string(tables).expect("it was read from TOML")
}

impl Occurrence {
    /// Timed from its turn, so that it stays in that turn when the firmware is changed.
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
        table.extend((self.at > trigger).then(|| (key.to_owned(), seconds(self.at - trigger))));
        table.extend(self.lasts.map(|lasts| ("lasts".to_owned(), seconds(lasts))));
        table.into()
    }
}

impl RunResult {
    /// How `other` fails otherwise than this run does. There is nothing to list if the same
    /// expectations fail, after the same moves, with the same violations in the same turns and the
    /// same outcome. Times and measured figures may still differ, unless the digests are equal.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let facts = |run: &Self| {
            let failed =
                run.expectations.iter().filter(|one| !one.passed).map(|one| one.key.clone());
            let violations =
                run.violations.iter().map(|one| format!("{} in turn {}", one.kind, one.turn));
            [Vec::from_iter(failed), violations.collect(), vec![run.outcome.to_string()]]
                .map(|list| if list.is_empty() { "none".to_owned() } else { list.join(", ") })
        };
        let pairs = facts(self).into_iter().zip(facts(other));
        let mut found = Vec::from_iter(
            ["failed expectations", "violations", "outcome"]
                .into_iter()
                .zip(pairs)
                .filter(|(_, (own, others))| own != others)
                .map(|(what, (own, others))| format!("{what}: {others}, and not {own}")),
        );
        if self.moves != other.moves {
            let shared = self.moves.iter().zip(&other.moves).take_while(|(a, b)| a == b).count();
            found.push(format!("the games diverge at move {}", shared + 1));
        }
        found
    }
}
