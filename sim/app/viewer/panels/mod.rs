//! The panels around a run, and where each goes.

mod bar;
mod camera;
mod causes;
mod choices;
mod code;
mod console;
mod devices;
mod expectations;
mod faults;
mod gantry;
mod ghost;
mod help;
mod log;
mod metrics;
mod plots;
mod settings;
mod side;
mod strip;
mod timeline;
mod widgets;

use bevy_egui::egui::{CentralPanel, Frame, Key, Panel, RichText, Ui};
use boardbench_brick::BrickReplay;
use boardbench_console::ConsoleReplay;
use boardbench_draw::replay_state::sampled_program;
use boardbench_gantry::GantryReplay;

use self::{
    bar::Bar, code::CodePanel, console::ConsolePanels, gantry::GantryPanel, plots::Plots,
    side::Side, timeline::Timeline, widgets::panel_id,
};
use super::{
    canvas::Canvas,
    debugger::Debugger,
    playback::Playback,
    scene::{Action, Scene},
    theme,
};

const LAST_GOOD_RUN: &str =
    "This cannot be run, so the last good run is still shown. Correct the file or the change:";
/// The least width of the plots or the code.
const MIDDLE_MIN: f32 = 400.0;

/// What the panels keep from one frame to the next.
#[derive(Default)]
pub(super) struct Panels {
    /// Whether the ghost's turn starts when the run's does.
    pub aligns_turns: bool,
    /// Whether the code is shown in place of the plots.
    pub shows_code: bool,
    bar: Bar,
    timeline: Timeline,
    side: Side,
    gantry: GantryPanel,
    console: ConsolePanels,
    plots: Plots,
    code: CodePanel,
}

impl Panels {
    pub(super) fn plot(&mut self, global: String) {
        self.plots.add_global(global);
        self.shows_code = false;
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        playback: &mut Playback,
        debugger: &mut Debugger,
        canvas: &mut Canvas,
        actions: &mut Vec<Action>,
    ) {
        let has_code = sampled_program(scene.recording).is_some();
        self.shows_code = has_code && self.shows_code ^ scene.consume_key(ui, Key::D);
        Panel::top("bar").frame(theme::panel()).show(ui, |ui| {
            self.bar.show(ui, scene, has_code.then_some(&mut self.shows_code), actions)
        });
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
            .show(ui, |ui| self.timeline.show(ui, scene, playback, actions));
        let side = Panel::right(panel_id(ui, "side")).frame(theme::panel()).default_size(310.0);
        side.size_range(290.0..=(ui.available_width() * 0.4).max(290.0))
            .show(ui, |ui| self.side.show(ui, scene, &mut self.aligns_turns, actions));
        match ConsoleReplay::of(scene.recording) {
            Some(console) => self.console.show(ui, scene, console, canvas, actions),
            None => self.show_nxt(ui, scene, playback.is_playing, debugger, canvas, actions),
        }
    }

    /// Shows a rig with an NXT: the machine, and beside it the plots or the code.
    fn show_nxt(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        is_playing: bool,
        debugger: &mut Debugger,
        canvas: &mut Canvas,
        actions: &mut Vec<Action>,
    ) {
        let clear = theme::clear_panel();
        let gantry = GantryReplay::of(scene.recording);
        let fraction = if self.shows_code || gantry.is_none() { 0.4 } else { 0.55 };
        let machine =
            Panel::left(panel_id(ui, if self.shows_code { "beside code" } else { "machine" }))
                .frame(clear)
                .default_size(ui.available_width() * fraction)
                .size_range(300.0..=(ui.available_width() - MIDDLE_MIN).max(300.0));
        let devices = |ui: &mut Ui,
                       panel: Panel,
                       canvas: &mut Canvas,
                       actions: &mut Vec<Action>| {
            let Some(gantry) = gantry else { return };
            // The screen is never drawn with less than a pixel for each of its own.
            let least = 48.0 + 76.0 / ui.pixels_per_point().min(1.0);
            panel.frame(Frame::new()).resizable(true).size_range(least..=320.0).show(ui, |ui| {
                devices::show(ui, scene, gantry, canvas, actions);
            });
        };
        machine.show(ui, |ui| {
            ui.take_available_space();
            if self.shows_code {
                devices(ui, Panel::bottom("devices by code").default_size(124.0), canvas, actions);
            }
            if let Some(gantry) = gantry {
                self.gantry.show(ui, scene, gantry, canvas, actions);
            } else if let Some(brick) = BrickReplay::of(scene.recording) {
                devices::bare_brick(ui, scene, brick, canvas, actions);
            }
        });
        CentralPanel::default().frame(clear).show(ui, |ui| {
            if self.shows_code {
                self.code.show(ui, scene, debugger, actions);
            } else {
                devices(ui, Panel::top("devices").default_size(200.0), canvas, actions);
                self.plots.show(ui, scene, is_playing, actions);
            }
        });
    }
}
