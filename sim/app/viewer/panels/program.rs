//! A ROBOTC program at the cursor: where each task is, and its globals.

use std::path::Path;

use bevy_egui::egui::{self, CollapsingHeader, Label, RichText, ScrollArea, TextEdit, Ui};
use boardbench_gantry::GantryReplay;

use crate::viewer::{scene::Scene, theme};

/// Each task gets this much room, so that the globals keep still as the lines change.
const TASK_HEIGHT: f32 = 50.0;

pub(super) fn show(ui: &mut Ui, scene: &Scene<'_>, filter: &mut String) {
    let Some(program) =
        GantryReplay::of(scene.recording).and_then(|gantry| gantry.program(scene.time))
    else {
        return;
    };
    ui.label(theme::faint("Tasks, sampled every 50 ms"));
    ScrollArea::vertical().id_salt("tasks").max_height(3.5 * TASK_HEIGHT).auto_shrink(false).show(
        ui,
        |ui| {
            for task in &program.tasks {
                let file = Path::new(&task.file).file_name().unwrap_or_default().to_string_lossy();
                ui.add(Label::new(format!("{}, at {file}:{}", task.task, task.line)).truncate());
                ui.add(
                    Label::new(RichText::new(&task.code).monospace().color(theme::WARNING)).wrap(),
                );
                ui.add_space(4.0);
            }
        },
    );
    ui.separator();
    ui.add(TextEdit::singleline(filter).hint_text("Find a global").desired_width(f32::INFINITY));
    let wanted = filter.trim().to_lowercase();
    let globals: Vec<_> =
        program.globals.iter().filter(|(name, _)| name.to_lowercase().contains(&wanted)).collect();
    ScrollArea::both().id_salt("globals").auto_shrink(false).show(ui, |ui| {
        let (arrays, simple): (Vec<_>, Vec<_>) =
            globals.into_iter().partition(|(name, _)| name.contains('['));
        table(ui, "simple", &simple);
        let root = |name: &str| name.split('[').next().unwrap_or_default().to_owned();
        for array in arrays.chunk_by(|a, b| root(&a.0) == root(&b.0)) {
            let name = root(&array[0].0);
            let header = CollapsingHeader::new(
                RichText::new(format!("{name}: {} values", array.len())).monospace(),
            );
            header.id_salt(&array[0].0).show(ui, |ui| table(ui, &name, array));
        }
    });
}

fn table(ui: &mut Ui, id: &str, globals: &[&(String, String)]) {
    egui::Grid::new(id).striped(true).min_row_height(14.0).spacing([14.0, 2.0]).show(ui, |ui| {
        for (name, value) in globals {
            ui.label(theme::faint(name).monospace());
            ui.monospace(value);
            ui.end_row();
        }
    });
}
