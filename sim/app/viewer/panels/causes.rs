//! What went wrong in the run, wherever the cursor is, with the ways to get there.

use bevy_egui::egui::{Button, Label, RichText, Ui};
use boardbench_core::{EventKind, SourceLine};
use boardbench_draw::cause::{Cause, Severity};
use boardbench_hal::{Cell, Instant};

use super::widgets::{Status, item};
use crate::viewer::{
    debugger::Request,
    scene::{Action, Scene},
    theme,
};

const ERRORS_MAX: usize = 5;

pub(super) fn show(ui: &mut Ui, scene: &Scene<'_>, actions: &mut Vec<Action>) {
    let causes = &scene.session.causes;
    let (errors, warnings): (Vec<_>, Vec<_>) =
        causes.iter().partition(|cause| cause.severity == Severity::Error);
    // The last error is the one that ended the run.
    for error in errors.iter().rev().take(ERRORS_MAX).rev() {
        cause(ui, scene, error, "", actions);
    }
    // Each kind of warning shows the one that the cursor has passed last, or else its first.
    let mut kinds: Vec<&str> = Vec::new();
    for warning in &warnings {
        if !kinds.contains(&warning.kind.as_str()) {
            kinds.push(&warning.kind);
        }
    }
    for kind in kinds {
        let alike: Vec<_> = warnings.iter().filter(|warning| warning.kind == kind).collect();
        let index = alike.partition_point(|warning| warning.time <= scene.time).saturating_sub(1);
        let count = if alike.len() > 1 {
            format!(" ({} of {})", index + 1, alike.len())
        } else {
            String::new()
        };
        cause(ui, scene, alike[index], &count, actions);
    }
}

fn cause(ui: &mut Ui, scene: &Scene<'_>, cause: &Cause, count: &str, actions: &mut Vec<Action>) {
    let status = cause.severity.into();
    item(ui, status, |ui| {
        let title = format!("{} at {:.2} s{count}", cause.kind, cause.time.seconds());
        ui.label(RichText::new(title).color(status.colour()));
        ui.add(Label::new(RichText::new(&cause.message).size(12.5)).wrap());
        for line in &cause.explanation {
            ui.add(Label::new(theme::faint(line).size(12.5)).wrap());
        }
        let can_debug = scene.session.history.is_some() && !cause.calls.is_empty();
        for (index, call) in cause.calls.iter().enumerate().filter(|_| !can_debug) {
            line(ui, if index == 0 { "at" } else { "from" }, call);
        }
        ui.add_space(2.0);
        ui.horizontal_wrapped(|ui| {
            let goes_there = ui.add(Button::new("Go there").small()).clicked();
            let shows_line = can_debug && ui.add(Button::new("Show the line").small()).clicked();
            if goes_there || shows_line {
                actions.push(Action::Investigate(cause.clone().into()));
            }
            if shows_line {
                actions.push(Action::Debug(Request::Line(cause.time, cause.calls.clone())));
            }
            if let Some((time, cell)) = last_stone(scene, cause) {
                let button = ui.add(Button::new(format!("When {cell} was played")).small());
                if button.clicked() {
                    actions.extend([Action::Investigate(cause.clone().into()), Action::Seek(time)]);
                }
            }
        });
    });
    ui.add_space(4.0);
}

/// The last stone that came to one of an error's cells before it, such as the fifth of a five.
fn last_stone(scene: &Scene<'_>, cause: &Cause) -> Option<(Instant, Cell)> {
    if cause.severity != Severity::Error || cause.cells.is_empty() {
        return None;
    }
    scene.recording.events_until(cause.time).iter().rev().find_map(|event| match event.kind {
        EventKind::StonePlaced { cell } | EventKind::BallLanded { cell: Some(cell), .. }
            if event.time < cause.time && cause.cells.contains(&cell) =>
        {
            Some((event.time, cell))
        }
        _ => None,
    })
}

fn line(ui: &mut Ui, word: &str, call: &SourceLine) {
    let short = SourceLine { file: call.file_name().to_owned(), ..call.clone() };
    ui.add(Label::new(theme::faint(format!("{word} {short}")).size(12.0)).wrap());
    if let Some(text) = &call.text {
        ui.add(Label::new(RichText::new(text).monospace()).truncate());
    }
}

/// Says what the marks on the board stand for.
pub(super) fn key(ui: &mut Ui, scene: &Scene<'_>) {
    let marked = scene.marked_causes();
    ui.spacing_mut().item_spacing.x = 8.0;
    for (severity, shape) in [(Severity::Error, "Square"), (Severity::Warning, "Diamond")] {
        if let Some(cause) =
            marked.iter().rfind(|cause| cause.severity == severity && !cause.cells.is_empty())
        {
            let when = if cause.time > scene.time {
                format!(" at {:.1} s", cause.time.seconds())
            } else {
                String::new()
            };
            let text = RichText::new(format!("{shape}: {}{when}", cause.kind)).size(12.5);
            ui.add(Label::new(text.color(Status::from(severity).colour())).truncate());
        }
    }
}
