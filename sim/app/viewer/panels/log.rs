//! The list of events, which follows the cursor.

use bevy_egui::egui::{self, Align, Label, Layout, RichText, ScrollArea, Sense, TextEdit, Ui};
use boardbench_core::{Event, EventKind, SourceLine};

use boardbench_draw::cause::is_routine;

use crate::viewer::{
    debugger::Request,
    scene::{Action, Scene},
    theme,
};

const ROW: f32 = 16.0;

#[derive(Default)]
pub(super) struct EventLog {
    shows_details: bool,
    search: String,
    /// The indices of the listed events, and the run, the number of events and the choices that
    /// they were found for.
    listed: Vec<usize>,
    listed_for: (u64, usize, bool, String),
    /// The position that was last scrolled to. The list scrolls only when that changes, so that the
    /// user can browse it in between.
    followed: Option<(usize, usize, f32)>,
}

impl EventLog {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        starts_search: bool,
        actions: &mut Vec<Action>,
    ) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.checkbox(&mut self.shows_details, "all")
                    .on_hover_text("Also list each command and reading");
                let field = TextEdit::singleline(&mut self.search)
                    .hint_text("Search the events, or click one");
                let field = ui.add(field.desired_width(f32::INFINITY));
                if starts_search {
                    field.request_focus();
                }
            });
        });
        let all = scene.recording.events();
        let wanted = (
            scene.session.generation,
            all.len(),
            self.shows_details,
            self.search.trim().to_lowercase(),
        );
        if self.listed_for != wanted {
            let is_listed = |event: &Event| match wanted.3.as_str() {
                "" => self.shows_details || !is_routine(&event.kind),
                text => event.to_string().to_lowercase().contains(text),
            };
            self.listed = (0..all.len()).filter(|&index| is_listed(&all[index])).collect();
            self.listed_for = wanted;
        }
        let events = &self.listed;
        let past = events.partition_point(|&index| all[index].time <= scene.time);
        let mut list = ScrollArea::vertical().id_salt("events").auto_shrink(false);
        let rows = ui.available_height() / ROW;
        let place = (past, events.len(), rows);
        if self.followed.replace(place) != Some(place) {
            let first = (past as f32 - (rows * 0.75).floor()).min(events.len() as f32 - rows);
            list = list.vertical_scroll_offset(first.max(0.0) * ROW);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = ROW;
        list.show_rows(ui, ROW, events.len(), |ui, rows| {
            for index in rows {
                let event = &all[events[index]];
                let line = event.source.as_deref().filter(|_| scene.session.history.is_some());
                if row(ui, event, index < past, index + 1 == past) {
                    let debug = |line: &SourceLine| {
                        Action::Debug(Request::Line(event.time, vec![line.clone()]))
                    };
                    actions.push(line.map_or(Action::Seek(event.time), debug));
                }
            }
        });
    }
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, event: &Event, is_past: bool, is_latest: bool) -> bool {
    let colour = match event.kind {
        EventKind::Violation { .. }
        | EventKind::Jam
        | EventKind::VaneOutOfPosition
        | EventKind::GaveUp { .. } => theme::FAILED,
        EventKind::Calibration { .. }
        | EventKind::Misread { .. }
        | EventKind::PinMissed { .. }
        | EventKind::FaultInjected { .. } => theme::WARNING,
        _ => theme::TEXT,
    };
    let (place, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), ROW), Sense::CLICK);
    if is_latest || response.hovered() {
        ui.painter().rect_filled(place, 2, theme::RULE);
    }
    let colour = if is_past { colour } else { colour.gamma_multiply(0.45) };
    let font = egui::FontId::proportional(12.0);
    ui.painter().text(
        place.left_center() + egui::vec2(46.0, 0.0),
        egui::Align2::RIGHT_CENTER,
        format!("{:.2}", event.time.seconds()),
        font,
        colour,
    );
    let words = egui::UiBuilder::new()
        .max_rect(place.with_min_x(place.left() + 54.0).with_max_x(place.right() - 8.0))
        .layout(Layout::right_to_left(Align::Center));
    let mut words = ui.new_child(words);
    if let Some(source) = &event.source {
        words.label(theme::faint(format!("line {}", source.line)).size(11.0));
    }
    words.with_layout(Layout::left_to_right(Align::Center), |ui| {
        let label = Label::new(RichText::new(event.kind.to_string()).size(12.0).color(colour));
        ui.add(label.truncate().show_tooltip_when_elided(false));
    });
    let line = event
        .source
        .as_ref()
        .map(|line| format!("\n{line}\n{}", line.text.as_deref().unwrap_or_default()));
    response.on_hover_text(format!("{}{}", event.kind, line.unwrap_or_default())).clicked()
}
