//! The timeline's track, which is scrubbed.

use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Rect, Sense, Ui, pos2, vec2};
use boardbench_core::EventKind;
use boardbench_draw::replay_state::instant_at;
use boardbench_hal::Instant;

use super::landmarks::Landmark;
use crate::viewer::{
    panels::widgets::Status,
    playback::Playback,
    scene::{Action, Scene},
    theme,
};

/// How near to a cause's sign a click must be, in points.
const REACH: f32 = 6.0;

pub(super) fn show(
    ui: &mut Ui,
    scene: &Scene<'_>,
    landmarks: &[Landmark; 5],
    playback: &mut Playback,
    actions: &mut Vec<Action>,
) {
    let (whole, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 40.0), Sense::CLICK | Sense::DRAG);
    let rail = Rect::from_min_max(
        whole.min + vec2(6.0, 14.0),
        pos2(whole.max.x - 6.0, whole.min.y + 25.0),
    );
    let length = scene.recording.summary().end.seconds().max(1e-3);
    let x = |time: Instant| rail.left() + rail.width() * (time.seconds() / length).min(1.0) as f32;
    let time_at = |pointer: Pos2| {
        instant_at(length * f64::from((pointer.x - rail.left()) / rail.width()).min(1.0))
    };
    let painter = ui.painter();
    painter.rect_filled(rail, 4, theme::RULE);
    painter.rect_filled(rail.with_max_x(x(scene.time)), 4, theme::ACCENT.gamma_multiply(0.55));
    if let Some(looped) = &playback.looped {
        let span =
            Rect::from_x_y_ranges(x(looped.start)..=x(looped.end), rail.y_range().expand(2.0));
        painter.rect(
            span,
            2,
            Color32::from_white_alpha(40),
            (1.5, Color32::WHITE),
            egui::StrokeKind::Middle,
        );
    }
    let mut labelled = f32::MIN;
    for event in scene.recording.events() {
        let (EventKind::TurnBegan { turn }, x) = (&event.kind, x(event.time)) else { continue };
        painter.vline(x, rail.y_range(), (1.0, theme::FAINT));
        if x > labelled && x < rail.right() - 16.0 {
            let text = if labelled == f32::MIN { format!("turn {turn}") } else { turn.to_string() };
            let (place, font) = (pos2(x, rail.bottom() + 2.0), FontId::proportional(11.0));
            labelled =
                painter.text(place, Align2::LEFT_TOP, text, font, theme::FAINT).right() + 8.0;
        }
    }
    let [_, calibrations, faults, warnings, errors] = landmarks;
    for &time in &calibrations.times {
        painter.circle_filled(pos2(x(time), rail.center().y), 2.0, calibrations.colour);
    }
    for &time in &faults.times {
        painter.vline(x(time), rail.y_range().expand(3.0), (3.0, faults.colour));
    }
    for (landmark, status) in [(warnings, Status::Warning), (errors, Status::Failed)] {
        for &time in &landmark.times {
            painter.vline(x(time), rail.y_range(), (1.5, landmark.colour));
            status.paint(painter, pos2(x(time), rail.top() - 8.0));
        }
    }
    painter.circle(pos2(x(scene.time), rail.center().y), 7.0, Color32::WHITE, (1.5, theme::ACCENT));

    let mut response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
    let sign = response.hover_pos().filter(|pointer| pointer.y < rail.top() && !response.dragged());
    let cause = sign.and_then(|pointer| {
        let near =
            scene.session.causes.iter().filter(|cause| (x(cause.time) - pointer.x).abs() < REACH);
        near.max_by_key(|cause| cause.severity)
    });
    let (is_shifted, origin) =
        ui.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
    if let Some(cause) = cause {
        response = response.on_hover_text_at_pointer(format!("{}: {}", cause.kind, cause.message));
        if response.clicked() {
            actions.push(Action::Investigate(cause.clone().into()));
        }
    } else if let Some(time) = response.interact_pointer_pos().map(time_at) {
        match origin.map(time_at) {
            Some(origin) if is_shifted => {
                playback.looped =
                    Some(origin.min(time)..origin.max(time)).filter(|span| !span.is_empty())
            }
            _ if is_shifted => {}
            _ => actions.push(Action::Seek(time)),
        }
    }
}
