//! The bar along the top: what is open, and what can be done with it.

use bevy_egui::egui::{self, Align, Label, Layout, RichText, Ui};

use super::faults::FaultMenu;
use crate::{
    output::recordings::stem,
    viewer::{
        saving::SaveKind,
        scene::{Action, Scene},
        theme,
    },
};

pub(super) fn show(
    ui: &mut Ui,
    scene: &Scene<'_>,
    faults: &mut FaultMenu,
    aligns_turns: &mut bool,
    actions: &mut Vec<Action>,
) {
    let (session, summary) = (scene.session, scene.recording.summary());
    ui.horizontal(|ui| {
        if ui.button("Scenarios").on_hover_text("Choose a built-in scenario").clicked() {
            actions.push(Action::Browse(true));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.menu_button("Save", |ui| {
                for (kind, label, is_possible) in [
                    (
                        SaveKind::Scenario,
                        "A scenario that repeats this run",
                        session.scenario.is_some(),
                    ),
                    (SaveKind::Recording, "A recording", true),
                    (SaveKind::Animation, "An animated GIF", true),
                ] {
                    if ui.add_enabled(is_possible, egui::Button::new(label)).clicked() {
                        actions.push(Action::Save(kind));
                    }
                }
            });
            if let Some(scenario) = &session.scenario {
                faults.show(ui, scenario, scene.time, actions);
                let switch = match session.is_interactive {
                    true => egui::Button::new("Watch the simulated human"),
                    false => theme::primary("Play it yourself"),
                };
                if scenario.trace().is_none() && ui.add(switch).clicked() {
                    actions.push(Action::SetInteractive(!session.is_interactive));
                }
            }
            if let Some((ghost, _)) = scene.ghost {
                ui.separator();
                if ui.button("Drop it").clicked() {
                    actions.push(Action::DropGhost);
                }
                ui.checkbox(aligns_turns, "from the same turn")
                    .on_hover_text("Start the ghost's turn when this run's begins");
                let (name, seed) = (&ghost.summary().scenario, ghost.summary().seed);
                let short: String = stem(name).chars().take(24).collect();
                let which = if session.ghost_is_last_run { "the last run" } else { &short };
                ui.label(RichText::new(format!("Ghost: {which}, seed {seed}")).color(theme::GHOST))
                    .on_hover_text(name);
                ui.separator();
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let kind = match &session.scenario {
                    None if session.is_following() => ", as a brick",
                    None => ", recorded",
                    Some(_) => "",
                };
                ui.add(
                    Label::new(format!("{}, seed {}{kind}", summary.scenario, summary.seed))
                        .truncate(),
                );
            });
        });
    });
}
