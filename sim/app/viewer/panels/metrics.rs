//! The run's metrics, beside the ghost's.

use bevy_egui::egui::{self, RichText, ScrollArea, Ui};

use crate::viewer::{scene::Scene, theme};

pub(super) fn show(ui: &mut Ui, scene: &Scene<'_>) {
    let (summary, ghost) =
        (scene.recording.summary(), scene.ghost.map(|(ghost, _)| ghost.summary()));
    ui.label(theme::faint(format!("Over the whole run, to {:.1} s", summary.end.seconds())));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        egui::Grid::new("metrics").striped(true).min_row_height(15.0).spacing([10.0, 2.0]).show(
            ui,
            |ui| {
                let is_minor = |name: &str| {
                    [".p95", ".min", ".count"].iter().any(|ending| name.ends_with(ending))
                };
                for (name, value) in summary.metrics.iter().filter(|(name, _)| !is_minor(name)) {
                    ui.label(theme::faint(name).small());
                    ui.label(RichText::new(value).small());
                    if let Some((_, value)) = ghost
                        .and_then(|ghost| ghost.metrics.iter().find(|(other, _)| other == name))
                    {
                        ui.label(RichText::new(value).small().color(theme::GHOST));
                    }
                    ui.end_row();
                }
            },
        );
        ui.label(theme::faint(format!("digest {}", summary.digest)).small());
    });
}
