//! The menu of faults. An injected fault becomes a change to the scenario, which triggers at the
//! cursor.

use std::collections::BTreeMap;

use bevy_egui::egui::{
    self, PopupCloseBehavior, TextEdit, Ui,
    containers::menu::{MenuButton, MenuConfig},
};
use boardbench_core::Scenario;
use boardbench_hal::Instant;
use serde_json::Value;

use crate::viewer::{scene::Action, theme};

#[derive(Default)]
pub(super) struct FaultMenu {
    /// The text in the settings field of each kind of fault.
    settings: BTreeMap<String, String>,
    lasts: String,
}

impl FaultMenu {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scenario: &Scenario,
        time: Instant,
        actions: &mut Vec<Action>,
    ) {
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("Inject a fault").config(config).ui(ui, |ui| {
            ui.label(theme::faint(format!("Click one to start it at {time}")));
            egui::Grid::new("faults").show(ui, |ui| {
                for fault in scenario.fault_kinds() {
                    let kind = fault["kind"].as_str().unwrap_or_default();
                    let is_chosen = ui
                        .add(
                            egui::Button::new(kind)
                                .fill(theme::RULE)
                                .min_size([124.0, 20.0].into()),
                        )
                        .clicked();
                    let defaults = defaults(&fault);
                    let settings = self.settings.entry(kind.to_owned()).or_insert(defaults.clone());
                    if !defaults.is_empty() {
                        ui.add_sized([260.0, 20.0], TextEdit::singleline(settings).code_editor());
                    }
                    ui.end_row();
                    if is_chosen {
                        actions.push(Action::Inject(change(
                            scenario,
                            kind,
                            settings,
                            time,
                            self.lasts.trim(),
                        )));
                        ui.close();
                    }
                }
                ui.label("It lasts");
                ui.add_sized(
                    [260.0, 20.0],
                    TextEdit::singleline(&mut self.lasts)
                        .hint_text("for good; or a time, such as 2 s"),
                );
            });
        });
    }
}

fn defaults(fault: &Value) -> String {
    let settings = fault.as_object().into_iter().flatten().filter(|(key, _)| *key != "kind");
    settings.map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", ")
}

fn change(scenario: &Scenario, kind: &str, settings: &str, time: Instant, lasts: &str) -> String {
    let number = 1 + match &scenario.settings()["fault"] {
        Value::Array(faults) => faults.len(),
        Value::Object(numbered) => numbered.len(),
        _ => 0,
    };
    let parts = [
        format!("kind = \"{kind}\", at = \"{} ms\"", time.nanos().div_ceil(1_000_000)),
        settings.trim().to_owned(),
        if lasts.is_empty() { String::new() } else { format!("lasts = {}", Value::from(lasts)) },
    ];
    format!(
        "fault.{number}={{ {} }}",
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::built_in;

    #[test]
    fn every_fault_of_each_rig_can_be_added_after_the_others() {
        for (path, planned) in [("built-in/gantry/jam.toml", 1), ("built-in/console/menus.toml", 0)]
        {
            let load =
                |changes: &Vec<String>| built_in::loader(changes).unwrap().load(path).unwrap();
            let mut changes = Vec::new();
            for fault in load(&changes).fault_kinds() {
                let kind = fault["kind"].as_str().unwrap();
                changes.push(change(
                    &load(&changes),
                    kind,
                    &defaults(&fault),
                    Instant::from_nanos(1),
                    "1 ms",
                ));
            }
            assert!(changes[0].starts_with(&format!("fault.{}=", planned + 1)));
            let run =
                boardbench_core::Simulation::new(&load(&changes), 1).keeping_events().finish();
            let injected = run.events.iter().filter(|event| {
                event.kind.name() == "fault-injected" && event.time.nanos() == 1_000_000
            });
            assert_eq!(injected.count(), changes.len());
        }
    }
}
