//! The state of the expectations at the cursor.

use bevy_egui::egui::{Label, RichText, Ui};
use boardbench_core::EventKind;

use super::widgets;
use crate::viewer::{scene::Scene, theme};

pub(super) fn show(ui: &mut Ui, scene: &Scene<'_>) {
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
            widgets::dot(ui, colour, is_filled);
            ui.add(Label::new(text).wrap());
        });
    };
    let last = scene.recording.expectations(summary.end);
    for expectation in scene.recording.expectations(scene.time) {
        let is_settled = is_final || expectation.key.starts_with("step.");
        let fails_in_the_end =
            summary.is_over && last.iter().any(|end| end.key == expectation.key && !end.passed);
        let colour = match expectation.passed {
            // The expectation may still be met later.
            false if !is_settled && (expectation.measured.is_null() || !fails_in_the_end) => {
                theme::FAINT
            }
            true => theme::PASSED,
            false => theme::FAILED,
        };
        let text = match expectation.wanted == expectation.message {
            true => format!("{}: {}", expectation.key, brief(&expectation.message)),
            false => format!(
                "{}: {}; wanted {}",
                expectation.key,
                brief(&expectation.message),
                brief(&expectation.wanted)
            ),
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
    let faults = scene.state.faults.iter().map(|kind| format!("the fault {kind} is active"));
    // Until the run is over, a warning may be about a fault that has yet to trigger.
    let warnings = summary.warnings.iter().filter(|_| summary.is_over).cloned();
    for remark in
        faults.chain(findings.rev().take(3).collect::<Vec<_>>().into_iter().rev()).chain(warnings)
    {
        line(ui, theme::WARNING, true, theme::faint(remark).size(12.5));
    }
}

/// Shortens a long text, since a picture or a list of moves would fill the panel.
fn brief(text: &str) -> String {
    const CHARACTERS: usize = 70;
    if text.chars().count() <= CHARACTERS {
        text.to_owned()
    } else {
        text.chars().take(CHARACTERS / 2).collect::<String>() + "…"
    }
}
