//! The list of events, which follows the cursor.

use bevy_egui::egui::{self, Align, Label, Layout, RichText, ScrollArea, Sense, Ui};
use boardbench_core::{Event, EventKind};
use boardbench_hal::Instant;

use crate::viewer::{
    scene::{Action, Scene},
    theme,
};

const ROW: f32 = 16.0;
/// These events occur many times a second, and would bury the rest.
const DETAILS: [&str; 11] = [
    "motor",
    "sound",
    "pin-reached",
    "colour-read",
    "position",
    "released",
    "cursor-seen",
    "picture-changed",
    "lcd",
    "stroke-began",
    "ball-released",
];

#[derive(Default)]
pub(super) struct EventLog {
    shows_details: bool,
    /// The position that was last scrolled to. The list scrolls only when that changes, so that the
    /// user can browse it in between.
    followed: Option<(usize, usize, f32)>,
}

impl EventLog {
    pub(super) fn show(&mut self, ui: &mut Ui, scene: &Scene<'_>, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| {
            ui.label(theme::faint("Events: click one to go there"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.checkbox(&mut self.shows_details, "all")
            });
        });
        let is_listed =
            |event: &&Event| self.shows_details || !DETAILS.contains(&event.kind.name());
        let events: Vec<_> = scene.recording.events().iter().filter(is_listed).collect();
        let past = events.partition_point(|event| event.time <= scene.time);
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
            actions.extend(
                rows.filter_map(|index| row(ui, events[index], index < past, index + 1 == past))
                    .map(Action::Seek),
            );
        });
    }
}

fn row(ui: &mut Ui, event: &Event, is_past: bool, is_latest: bool) -> Option<Instant> {
    let colour = match event.kind {
        EventKind::Violation { .. }
        | EventKind::Jam
        | EventKind::VaneOutOfPosition
        | EventKind::GaveUp { .. } => theme::FAILED,
        EventKind::Calibration { .. }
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
        .max_rect(place.with_min_x(place.left() + 54.0))
        .layout(Layout::left_to_right(Align::Center));
    ui.new_child(words)
        .add(Label::new(RichText::new(event.kind.to_string()).size(12.0).color(colour)).truncate());
    response.clicked().then_some(event.time)
}
