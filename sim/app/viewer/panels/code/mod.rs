//! The debugger's panel: its buttons, the source, the calls and the variables.

mod source;
mod variables;

use bevy_egui::egui::{self, Button, Frame, Key, Label, Margin, Panel, RichText, ScrollArea, Ui};
use boardbench_robotc::debug::Direction::{self, Back, Forward};

use self::{source::Source, variables::Variables};
use super::widgets::panel_id;
use crate::viewer::{
    debugger::{Debugger, Request},
    scene::{Action, Scene},
    theme,
};

const SAMPLED: &str = "A recording has each task's line and the globals, every 50 ms. \
    Steps, calls and locals need its scenario and the program's source.";

/// A step's label, its key, what it does forwards and backwards, and its request.
type Step = (&'static str, Key, [&'static str; 2], fn(Direction) -> Request);

const STEPS: [Step; 4] = [
    (
        "Over",
        Key::N,
        ["To the next line, over any call", "To the last line, over any call"],
        Request::Over,
    ),
    (
        "Into",
        Key::S,
        ["To the next line, into any call", "To the last line, into any call"],
        Request::Into,
    ),
    (
        "Out",
        Key::O,
        ["On until this function has returned", "Back to the call of this function"],
        Request::Out,
    ),
    (
        "Breakpoint",
        Key::C,
        ["On to the next breakpoint", "Back to the last breakpoint"],
        Request::Breakpoint,
    ),
];

#[derive(Default)]
pub(super) struct CodePanel {
    source: Source,
    variables: Variables,
}

impl CodePanel {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        debugger: &mut Debugger,
        actions: &mut Vec<Action>,
    ) {
        let (height, history) = (ui.available_height(), scene.session.history.as_ref());
        let frame = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
        let (id, fraction) =
            if history.is_some() { ("variables", 0.46) } else { ("samples", 0.62) };
        let lower = Panel::bottom(panel_id(ui, id))
            .frame(frame)
            .resizable(true)
            .default_size(height * fraction);
        lower.size_range(100.0..=(height - 120.0).max(100.0)).show(ui, |ui| {
            ui.take_available_space();
            if history.is_some() {
                let left = Panel::left("calls")
                    .frame(Frame::new().inner_margin(Margin { right: 6, ..Margin::ZERO }));
                left.default_size(180.0)
                    .size_range(100.0..=280.0)
                    .show(ui, |ui| calls(ui, debugger));
            }
            let inner = Frame::new().inner_margin(Margin { left: 6, ..Margin::ZERO });
            inner.show(ui, |ui| self.variables.show(ui, debugger, actions));
        });
        match history {
            Some(history) => {
                toolbar(ui, scene, debugger, actions);
                self.source.show(ui, scene, history.listing(), debugger);
            }
            None => samples(ui, scene, debugger, actions),
        }
    }
}

fn toolbar(ui: &mut Ui, scene: &Scene<'_>, debugger: &mut Debugger, actions: &mut Vec<Action>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        for (label, key, [on, back], request) in STEPS {
            let mut direction = scene.consume_directed(ui, key);
            ui.spacing_mut().item_spacing.x = 1.0;
            if ui.button("⏴").on_hover_text(format!("{back} (Shift+{})", key.name())).clicked() {
                direction = Some(Back);
            }
            ui.spacing_mut().item_spacing.x = 10.0;
            if ui
                .button(format!("{label} ⏵"))
                .on_hover_text(format!("{on} ({})", key.name()))
                .clicked()
            {
                direction = Some(Forward);
            }
            if let Some(direction) = direction {
                actions.push(Action::Debug(request(direction)));
            }
        }
        if debugger.is_searching() {
            let button = Button::new(RichText::new("Stop searching").color(theme::WARNING));
            if ui.add(button).clicked() || scene.consume_key(ui, Key::Escape) {
                debugger.cancel();
            }
        } else if debugger.view.as_ref().is_some_and(|view| !view.is_exact)
            && scene.session.history.as_ref().is_some_and(|history| history.is_cut())
        {
            ui.label(RichText::new("The history has reached its limit").color(theme::WARNING));
        }
    });
}

/// Lists each task, and under the chosen one its calls.
fn calls(ui: &mut Ui, debugger: &mut Debugger) {
    ui.take_available_space();
    ui.label(theme::faint("Tasks and calls").small());
    let (Some(view), Some(chosen)) = (&debugger.view, debugger.chosen_task()) else {
        ui.label(theme::faint("No task is running."));
        return;
    };
    let mut choice = None;
    ScrollArea::vertical().id_salt("calls").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().button_padding = egui::vec2(4.0, 1.0);
        for task in &view.tasks {
            ui.add(Label::new(RichText::new(format!("task {}", task.name)).small()).truncate());
            let is_chosen = task.index == chosen.index;
            for (index, call) in
                task.calls.iter().enumerate().take(if is_chosen { usize::MAX } else { 1 })
            {
                let line = call.location.rsplit(':').next().unwrap_or_default();
                let row = Button::selectable(
                    is_chosen && index == debugger.call,
                    RichText::new(&call.function).monospace(),
                );
                let row = row
                    .right_text(RichText::new(line).small())
                    .truncate()
                    .min_size(egui::vec2(ui.available_width(), 0.0));
                if ui.add(row).on_hover_text(format!("{}\n{}", call.location, call.text)).clicked()
                {
                    choice = Some((task.index, index));
                }
            }
            ui.add_space(4.0);
        }
    });
    (debugger.task, debugger.call) = choice.unwrap_or((debugger.task, debugger.call));
}

/// Shows what a recording has of the tasks.
fn samples(ui: &mut Ui, scene: &Scene<'_>, debugger: &Debugger, actions: &mut Vec<Action>) {
    ui.label(theme::faint(SAMPLED));
    let summary = scene.recording.summary();
    if scene.session.scenario.is_none() && !scene.session.is_following() {
        let button = Button::new(format!("Run {} with seed {}", summary.scenario, summary.seed));
        if ui.add(button.truncate()).clicked() {
            actions.push(Action::RunRecordedScenario);
        }
    }
    ui.separator();
    ScrollArea::vertical().id_salt("tasks").auto_shrink(false).show(ui, |ui| {
        for call in debugger.view.iter().flat_map(|view| &view.tasks).flat_map(|task| &task.calls) {
            ui.add(Label::new(format!("task {}, at {}", call.function, call.location)).truncate());
            ui.add(
                Label::new(RichText::new(&call.text).monospace().color(theme::WARNING)).truncate(),
            );
        }
    });
}
