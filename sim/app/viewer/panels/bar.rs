//! The bar along the top: what is open, and what can be done with it.

use bevy_egui::egui::{self, Align, Button, Key, Label, Layout, Ui};
use boardbench_hal::Instant;

use super::{faults::FaultMenu, help};
use crate::viewer::{
    saving::SaveKind,
    scene::{Action, Scene},
    theme,
};

#[derive(Default)]
pub(super) struct Bar {
    faults: FaultMenu,
    shows_help: bool,
}

impl Bar {
    /// `shows_code` is given if there is code to show.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        shows_code: Option<&mut bool>,
        actions: &mut Vec<Action>,
    ) {
        let (session, summary) = (scene.session, scene.recording.summary());
        ui.horizontal(|ui| {
            if ui.button("Open").on_hover_text("Choose another scenario or a recording").clicked() {
                actions.push(Action::Browse(true));
            }
            self.shows_help ^= ui.button("?").on_hover_text("The keys and the mouse").clicked()
                | scene.consume_key(ui, Key::Questionmark);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.menu_button("Save", |ui| save_menu(ui, scene, actions));
                if let Some(scenario) = &session.scenario {
                    if !scenario.fault_kinds().is_empty() {
                        self.faults.show(ui, scenario, scene.time, actions);
                    }
                    if scenario.trace().is_none() {
                        choose_player(ui, scene, actions);
                    }
                }
                if let Some(shows_code) = shows_code {
                    ui.separator();
                    ui.selectable_value(shows_code, true, "Code").on_hover_text("The debugger (D)");
                    ui.selectable_value(shows_code, false, "Plots").on_hover_text("The plots (D)");
                    ui.separator();
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let kind = match &session.scenario {
                        None if session.is_following() => ", as a brick",
                        None => ", recorded",
                        Some(_) => "",
                    };
                    let title = format!("{}, seed {}{kind}", summary.scenario, summary.seed);
                    ui.add(Label::new(title).truncate());
                });
            });
        });
        self.shows_help = self.shows_help && help::show(ui.ctx());
    }
}

fn save_menu(ui: &mut Ui, scene: &Scene<'_>, actions: &mut Vec<Action>) {
    for (kind, label, is_possible) in [
        (SaveKind::Scenario, "A scenario that repeats this run", scene.session.scenario.is_some()),
        (SaveKind::Recording, "A recording", true),
        (SaveKind::Animation, "An animated GIF", true),
    ] {
        if ui.add_enabled(is_possible, egui::Button::new(label)).clicked() {
            actions.push(Action::Save(kind));
        }
    }
}

fn choose_player(ui: &mut Ui, scene: &Scene<'_>, actions: &mut Vec<Action>) {
    let is_interactive = scene.session.is_interactive;
    let switch = match is_interactive {
        true => Button::new("Watch the scenario"),
        false => theme::primary("Play it yourself"),
    };
    if ui.add(switch).on_hover_text("Start again from power-up").clicked() {
        actions.push(Action::SetInteractive(!is_interactive));
    }
    if !is_interactive {
        let is_under_way = scene.time > Instant::START && !scene.has_ended();
        let button = ui.add_enabled(is_under_way, Button::new("Take over"));
        if button.on_hover_text("Play on from this moment, in the human's place").clicked() {
            actions.push(Action::TakeOver);
        }
    }
}
