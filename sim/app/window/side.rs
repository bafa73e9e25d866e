//! The panel at the side, and its tabs for the expectations and the figures.

use bevy_egui::egui::{self, Label, RichText, ScrollArea, Ui};

use boardbench_harness::EventKind;

use super::{
    log::EventLog,
    program,
    scene::{Action, Scene},
    settings::Editor,
    theme,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Run,
    Figures,
    Settings,
    Program,
}

#[derive(Default)]
pub(super) struct Side {
    tab: Tab,
    log: EventLog,
    editor: Editor,
    globals_filter: String,
}

impl Side {
    pub(super) fn show(&mut self, ui: &mut Ui, scene: &Scene<'_>, actions: &mut Vec<Action>) {
        let has_program = scene.recording.gantry().is_some_and(|gantry| gantry.has_program());
        if self.tab == Tab::Program && !has_program {
            self.tab = Tab::Run;
        }
        ui.horizontal(|ui| {
            let tabs = [
                (Tab::Run, "Run"),
                (Tab::Figures, "Figures"),
                (Tab::Settings, "Settings"),
                (Tab::Program, "ROBOTC"),
            ];
            for (tab, name) in
                tabs.into_iter().filter(|&(tab, _)| tab != Tab::Program || has_program)
            {
                ui.selectable_value(&mut self.tab, tab, name);
            }
        });
        ui.separator();
        match self.tab {
            Tab::Run => {
                let room = ui.available_height() * 0.55;
                ScrollArea::vertical()
                    .id_salt("checks")
                    .max_height(room)
                    .auto_shrink([false, true])
                    .show(ui, |ui| standing(ui, scene));
                ui.separator();
                self.log.show(ui, scene, actions);
            }
            Tab::Figures => figures(ui, scene),
            Tab::Settings => self.editor.show(ui, scene, actions),
            Tab::Program => program::show(ui, scene, &mut self.globals_filter),
        }
    }
}

fn standing(ui: &mut Ui, scene: &Scene<'_>) {
    let summary = scene.recording.summary();
    let is_final = scene.has_ended();
    if !scene.recording.about().is_empty() {
        ui.label(scene.recording.about());
    }
    let (verdict, colour) = match (is_final, summary.passed) {
        (false, _) => ("Expectations, as they stand".to_owned(), theme::FAINT),
        (true, true) => (format!("PASS: {}", summary.outcome), theme::PASSED),
        (true, false) => (format!("FAIL: {}", summary.outcome), theme::FAILED),
    };
    ui.label(RichText::new(verdict).color(colour));
    ui.spacing_mut().item_spacing.y = 1.0;
    let line = |ui: &mut Ui, colour, is_filled, text: RichText| {
        ui.horizontal_top(|ui| {
            theme::dot(ui, colour, is_filled);
            ui.add(Label::new(text).wrap());
        });
    };
    let last = scene.recording.expectations(summary.end);
    for one in scene.recording.expectations(scene.time) {
        let is_settled = is_final || one.key.starts_with("step.");
        let fails_in_the_end =
            summary.is_over && last.iter().any(|end| end.key == one.key && !end.passed);
        let colour = match one.passed {
            // It is only not met yet.
            false if !is_settled && (one.measured.is_null() || !fails_in_the_end) => theme::FAINT,
            true => theme::PASSED,
            false => theme::FAILED,
        };
        let text = match one.wanted == one.message {
            true => format!("{}: {}", one.key, brief(&one.message)),
            false => format!("{}: {}; wanted {}", one.key, brief(&one.message), brief(&one.wanted)),
        };
        line(ui, colour, is_settled, RichText::new(text).size(12.5));
    }
    let events = scene.recording.events_until(scene.time).iter().rev();
    for violation in
        events.filter(|event| matches!(event.kind, EventKind::Violation { .. })).take(1)
    {
        line(
            ui,
            theme::FAILED,
            true,
            RichText::new(violation.kind.to_string()).size(12.5).color(theme::FAILED),
        );
    }
    let findings = summary
        .findings
        .iter()
        .filter(|finding| finding.time <= scene.time.seconds())
        .map(|finding| finding.message.clone());
    let faults = scene.story.faults.iter().map(|kind| format!("the fault {kind} is active"));
    // Until the run is over, a warning may be of a fault that is still to come.
    let warnings = summary.warnings.iter().filter(|_| summary.is_over).cloned();
    for remark in
        faults.chain(findings.rev().take(3).collect::<Vec<_>>().into_iter().rev()).chain(warnings)
    {
        line(ui, theme::WARNING, true, theme::faint(remark).size(12.5));
    }
}

/// A picture or a list of moves would fill the panel.
fn brief(text: &str) -> String {
    const CHARACTERS: usize = 70;
    if text.chars().count() <= CHARACTERS {
        text.to_owned()
    } else {
        String::from_iter(text.chars().take(CHARACTERS / 2)) + "…"
    }
}

fn figures(ui: &mut Ui, scene: &Scene<'_>) {
    let (summary, ghost) =
        (scene.recording.summary(), scene.ghost.map(|(ghost, _)| ghost.summary()));
    ui.label(theme::faint(format!("Over the whole run, to {:.1} s", summary.end.seconds())));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        egui::Grid::new("figures").striped(true).min_row_height(15.0).spacing([10.0, 2.0]).show(
            ui,
            |ui| {
                let is_minor = |name: &str| {
                    [".p95", ".min", ".count"].iter().any(|ending| name.ends_with(ending))
                };
                for (name, figure) in summary.metrics.iter().filter(|(name, _)| !is_minor(name)) {
                    ui.label(theme::faint(name).small());
                    ui.label(RichText::new(figure).small());
                    if let Some((_, figure)) = ghost
                        .and_then(|ghost| ghost.metrics.iter().find(|(other, _)| other == name))
                    {
                        ui.label(RichText::new(figure).small().color(theme::GHOST));
                    }
                    ui.end_row();
                }
            },
        );
        ui.label(theme::faint(format!("digest {}", summary.digest)).small());
    });
}
