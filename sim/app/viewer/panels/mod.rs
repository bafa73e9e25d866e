//! The panels around a run, and where each goes.

mod bar;
mod choices;
mod console;
mod devices;
mod expectations;
mod faults;
mod gantry;
mod log;
mod metrics;
mod plots;
mod program;
mod settings;
mod side;
mod strip;
mod timeline;
mod widgets;

use bevy_egui::egui::{CentralPanel, Panel, RichText, Ui};

use self::{console::ConsolePanels, faults::FaultMenu, gantry::GantryPanels, side::Side};
use super::{
    canvas::Canvas,
    playback::Playback,
    scene::{Action, Scene},
    theme,
};

const LAST_GOOD_RUN: &str =
    "This cannot be run, so the last good run is still shown. Correct the file or the change:";

/// What the panels keep from one frame to the next.
#[derive(Default)]
pub(super) struct Panels {
    /// Whether the ghost's turn starts when the run's does.
    pub aligns_turns: bool,
    faults: FaultMenu,
    side: Side,
    gantry: GantryPanels,
    console: ConsolePanels,
}

impl Panels {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        playback: &mut Playback,
        canvas: &mut Canvas,
        actions: &mut Vec<Action>,
    ) {
        Panel::top("bar")
            .frame(theme::panel())
            .show(ui, |ui| bar::show(ui, scene, &mut self.faults, &mut self.aligns_turns, actions));
        if let Some(error) = &scene.session.error {
            Panel::top("error").frame(theme::panel().fill(theme::ALARM)).show(ui, |ui| {
                ui.label(LAST_GOOD_RUN);
                ui.label(
                    RichText::new(error.lines().take(8).collect::<Vec<_>>().join("\n")).monospace(),
                );
            });
        }
        Panel::bottom("timeline")
            .frame(theme::panel())
            .show(ui, |ui| timeline::show(ui, scene, playback, actions));
        Panel::right("side")
            .frame(theme::panel())
            .resizable(false)
            .exact_size(310.0)
            .show(ui, |ui| self.side.show(ui, scene, actions));
        CentralPanel::no_frame().show(ui, |ui| {
            self.gantry.show(ui, scene, canvas, actions);
            self.console.show(ui, scene, canvas, actions);
        });
    }
}
