//! The editor for a scenario's settings. Each change is one that `--set` would accept.

use std::collections::BTreeMap;

use bevy_egui::egui::{
    self, Align, CollapsingHeader, ComboBox, Label, Layout, RichText, ScrollArea, Slider, TextEdit,
    Ui,
};
use boardbench_draw::replay_state::{instant_at, sampled_program};
use serde_json::Value;

use super::choices::choices;
use crate::viewer::{
    scene::{Action, Scene},
    session::Session,
    theme,
};

const TABLES: [&str; 5] = ["firmware", "hardware", "game", "human", "referee"];
/// The settings that people try first. They are listed at the top if the scenario has them.
const FAVOURITES: [&str; 17] = [
    "firmware.set.x_power",
    "firmware.set.y_power",
    "firmware.set.calibration_power",
    "firmware.set.scan",
    "firmware.set.engine",
    "firmware.set.positioning",
    "firmware.set.move_poll",
    "firmware.set.step",
    "firmware.set.refresh",
    "firmware.set.blanking",
    "hardware.preset",
    "hardware.battery.voltage",
    "hardware.hopper.model",
    "hardware.column_resistor",
    "hardware.row_driver",
    "hardware.decoder",
    "game.level",
];
const FIELD_WIDTH: f32 = 132.0;

#[derive(Default)]
pub(super) struct Editor {
    /// Identifies the run that the other fields belong to.
    generation: Option<u64>,
    /// Changes that have yet to be run, by key.
    edits: BTreeMap<String, String>,
    /// The choices of each key whose menu has been opened.
    choices: BTreeMap<String, Vec<String>>,
    seed: String,
    other: String,
}

impl Editor {
    pub(super) fn show(&mut self, ui: &mut Ui, scene: &Scene<'_>, actions: &mut Vec<Action>) {
        let session = scene.session;
        if self.generation != Some(session.generation) {
            (self.generation, self.seed) = (Some(session.generation), session.seed.to_string());
            self.choices.clear();
        }
        if session.scenario.is_some() {
            let is_entered =
                scene.is_typing && ui.input(|input| input.key_pressed(egui::Key::Enter));
            self.controls(ui, session, is_entered, actions);
        } else {
            ui.label(theme::faint("What it ran with. Open its scenario to change these."));
        }
        ui.separator();
        let settings = scene.recording.settings();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for key in FAVOURITES {
                let label = key.trim_start_matches("firmware.set.").trim_start_matches("hardware.");
                if let Some(value) = settings.pointer(&format!("/{}", key.replace('.', "/"))) {
                    self.row(ui, session, label, key, value);
                }
            }
            let globals = initial_globals(scene);
            let (powers, others): (Vec<_>, Vec<_>) =
                globals.iter().partition(|(name, _)| name.to_lowercase().contains("power"));
            let mut rows = |ui: &mut Ui, globals: Vec<&(String, Value)>| {
                for (name, value) in globals {
                    self.row(ui, session, name, &format!("firmware.set.{name}"), value);
                }
            };
            rows(ui, powers);
            ui.add_space(6.0);
            if !others.is_empty() {
                CollapsingHeader::new("the program's other globals")
                    .show(ui, |ui| rows(ui, others));
            }
            for table in TABLES {
                self.tree(ui, session, table, table, &settings[table]);
            }
        });
    }

    fn controls(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        is_entered: bool,
        actions: &mut Vec<Action>,
    ) {
        let seed = self.seed.trim().parse();
        ui.horizontal(|ui| {
            if ui.add_enabled(seed.is_ok(), theme::primary("Run again")).clicked()
                || is_entered && seed.is_ok()
            {
                let edits = std::mem::take(&mut self.edits)
                    .into_iter()
                    .map(|(key, value)| format!("{key}={value}"));
                let other =
                    Some(std::mem::take(&mut self.other)).filter(|text| !text.trim().is_empty());
                let changes = session.changes.iter().cloned().chain(edits).chain(other).collect();
                actions.push(Action::Rerun { changes, seed: seed.unwrap_or_default() });
            }
            ui.label(theme::faint("with seed"));
            ui.add(TextEdit::singleline(&mut self.seed).desired_width(60.0));
        });
        ui.add(
            TextEdit::singleline(&mut self.other)
                .hint_text("Any other KEY=VALUE")
                .desired_width(f32::INFINITY),
        );
        for change in &session.changes {
            ui.horizontal(|ui| {
                if ui.small_button("×").on_hover_text("Run again without this change").clicked() {
                    let changes =
                        session.changes.iter().filter(|other| *other != change).cloned().collect();
                    actions.push(Action::Rerun { changes, seed: session.seed });
                }
                ui.add(Label::new(RichText::new(change).small().color(theme::WARNING)).truncate());
            });
        }
    }

    fn tree(&mut self, ui: &mut Ui, session: &Session, name: &str, key: &str, value: &Value) {
        match value {
            Value::Null => {}
            Value::Object(table) => {
                CollapsingHeader::new(name).id_salt(key).show(ui, |ui| {
                    for (name, value) in table {
                        self.tree(ui, session, name, &format!("{key}.{name}"), value);
                    }
                });
            }
            _ => self.row(ui, session, name, key, value),
        }
    }

    fn row(&mut self, ui: &mut Ui, session: &Session, label: &str, key: &str, value: &Value) {
        // A change that could not be run stays in its field, to be corrected.
        let changes = session.changes.iter().filter(|_| session.error.is_some());
        let refused = changes.rev().find_map(|change| change.strip_prefix(key)?.strip_prefix('='));
        let current = refused.or(value.as_str()).map_or_else(|| value.to_string(), str::to_owned);
        let mut text = self.edits.get(key).unwrap_or(&current).clone();
        let colour =
            if text == current && refused.is_none() { theme::FAINT } else { theme::WARNING };
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add_enabled_ui(session.scenario.is_some(), |ui| {
                    self.field(ui, session, key, value, &mut text)
                });
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(label).color(colour)).truncate())
                });
            });
        });
        if text == current {
            self.edits.remove(key);
        } else {
            self.edits.insert(key.to_owned(), text);
        }
    }

    fn field(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        key: &str,
        value: &Value,
        text: &mut String,
    ) {
        match (value, text.parse::<u8>()) {
            (Value::Bool(_), _) => {
                let mut is_on = text == "true";
                ui.checkbox(&mut is_on, "");
                *text = is_on.to_string();
            }
            (Value::Number(_), Ok(mut power @ 1..=100))
                if key.to_lowercase().ends_with("power") =>
            {
                ui.spacing_mut().slider_width = FIELD_WIDTH - 48.0;
                ui.add(Slider::new(&mut power, 1..=100));
                *text = power.to_string();
            }
            // A quantity has a space before its unit, and a path a dot.
            (Value::String(name), _) if !name.contains([' ', '.']) => {
                let menu =
                    ComboBox::from_id_salt(key).selected_text(text.as_str()).width(FIELD_WIDTH);
                menu.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show_ui(
                    ui,
                    |ui| {
                        let choices = self
                            .choices
                            .entry(key.to_owned())
                            .or_insert_with(|| choices(session, key));
                        if choices.is_empty() {
                            ui.text_edit_singleline(text);
                        }
                        for choice in choices.iter() {
                            if ui.selectable_value(text, choice.clone(), choice).clicked() {
                                ui.close();
                            }
                        }
                    },
                );
            }
            _ => drop(ui.add_sized([FIELD_WIDTH, 20.0], TextEdit::singleline(text))),
        }
    }
}

/// Returns a ROBOTC program's numeric globals at their first sample, which is normally their
/// initial value.
fn initial_globals(scene: &Scene<'_>) -> Vec<(String, Value)> {
    let program = sampled_program(scene.recording).map(|program| program.frame(instant_at(0.05)));
    let set = &scene.recording.settings()["firmware"]["set"];
    let globals = program
        .into_iter()
        .flat_map(|program| program.globals)
        .filter(|(name, _)| !name.contains(['[', '.']));
    let number = |(name, text): (String, String)| {
        let value = set.get(&name).cloned().or(text.parse().ok().map(Value::Number))?;
        Some((name, value))
    };
    globals.filter_map(number).collect()
}
