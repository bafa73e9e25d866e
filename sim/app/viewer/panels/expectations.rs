//! The run's verdict, and the state of the expectations at the cursor.

use bevy_egui::egui::{CollapsingHeader, Label, RichText, Ui};
use boardbench_core::Ending;

use super::widgets::{Status, item};
use crate::viewer::{scene::Scene, theme};

pub(super) fn verdict(ui: &mut Ui, scene: &Scene<'_>) {
    let summary = scene.recording.summary();
    if !scene.recording.about().is_empty() {
        ui.label(scene.recording.about());
    }
    if summary.is_over {
        let status = if summary.passed { Status::Passed } else { Status::Failed };
        let verdict =
            Ending::new(summary.passed, summary.outcome, scene.recording.violations()).verdict();
        ui.add(Label::new(RichText::new(verdict).size(15.0).color(status.colour())).wrap());
    }
}

pub(super) fn show(ui: &mut Ui, scene: &Scene<'_>) {
    let (summary, is_final) = (scene.recording.summary(), scene.has_ended());
    let line = |ui: &mut Ui, status, text: RichText| {
        item(ui, status, |ui| ui.add(Label::new(text.size(12.5)).wrap()));
    };
    ui.label(theme::faint(if is_final { "Expectations" } else { "Expectations, as they stand" }));
    let last = scene.recording.expectations(summary.end);
    for expectation in scene.recording.expectations(scene.time) {
        let is_settled = is_final || expectation.key.starts_with("step.");
        let fails_in_the_end =
            summary.is_over && last.iter().any(|end| end.key == expectation.key && !end.passed);
        let status = match expectation.passed {
            true if is_settled || !fails_in_the_end => Status::Passed,
            false if is_settled || fails_in_the_end && !expectation.measured.is_null() => {
                Status::Failed
            }
            _ => Status::Open,
        };
        // Two long texts are both shown from a little before their first difference.
        let pairs = expectation.message.chars().zip(expectation.wanted.chars());
        let same = pairs.take_while(|(a, b)| a == b).count();
        let skipped = if expectation.passed { 0 } else { same.saturating_sub(12) };
        let mut text = format!("{}: {}", expectation.key, brief(&expectation.message, skipped));
        if expectation.wanted != expectation.message {
            text += &format!("; wanted {}", brief(&expectation.wanted, skipped));
        }
        line(ui, status, RichText::new(text));
    }
    for kind in &scene.state.faults {
        line(ui, Status::Warning, theme::faint(format!("the fault {kind} is active")));
    }
    // Until the run is over, a warning may be about a fault that has yet to trigger.
    if summary.is_over && !summary.warnings.is_empty() {
        let title =
            format!("Warnings about the scenario and the program ({})", summary.warnings.len());
        CollapsingHeader::new(theme::faint(title).size(12.0)).id_salt("warnings").show_unindented(
            ui,
            |ui| {
                for warning in &summary.warnings {
                    line(ui, Status::Warning, theme::faint(warning));
                }
            },
        );
    }
}

/// Shortens a long text, since a picture or a list of moves would fill the panel.
fn brief(text: &str, skipped: usize) -> String {
    const CHARACTERS: usize = 70;
    if text.chars().count() <= CHARACTERS {
        text.to_owned()
    } else {
        let part: String = text.chars().skip(skipped).take(CHARACTERS / 2).collect();
        format!("{}{part}…", if skipped > 0 { "…" } else { "" })
    }
}
