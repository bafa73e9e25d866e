//! Small pieces that the panels share.

use bevy_egui::egui::{
    Align2, Color32, FontId, Label, Rect, RichText, Sense, Stroke, Ui, UiBuilder, vec2,
};

use crate::viewer::theme;

/// The fraction of a plot or a strip that lies before the cursor.
pub(super) const PAST: f64 = 0.75;

pub(super) fn within(ui: &mut Ui, area: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(area))
}

/// Makes the heading above a machine, which says what is going on.
pub(super) fn caption(text: String) -> Label {
    Label::new(RichText::new(text).heading()).truncate()
}

/// Draws a filled dot, or a ring for a result that may still change.
pub(super) fn dot(ui: &mut Ui, colour: Color32, is_filled: bool) {
    let centre = ui.allocate_exact_size(vec2(11.0, 16.0), Sense::hover()).0.center();
    ui.painter().circle(
        centre,
        4.0,
        if is_filled { colour } else { Color32::TRANSPARENT },
        Stroke::new(1.3, colour),
    );
}

/// Writes a title at the top of a box and a remark at its foot, and returns the area between them.
pub(super) fn frame_with(
    ui: &Ui,
    area: Rect,
    title: &str,
    (remark, colour): (&str, Color32),
) -> Rect {
    let font = FontId::proportional(12.5);
    ui.painter().text(area.center_top(), Align2::CENTER_TOP, title, font.clone(), theme::FAINT);
    ui.painter_at(area).text(area.center_bottom(), Align2::CENTER_BOTTOM, remark, font, colour);
    area.with_min_y(area.top() + 18.0)
        .with_max_y(area.bottom() - if remark.is_empty() { 0.0 } else { 18.0 })
}

pub(super) fn span_chooser(ui: &mut Ui, label: &str, span: &mut f64, choices: &[f64]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.label(theme::faint(label).small());
        for &seconds in choices {
            let text = if seconds < 1.0 {
                format!("{} ms", seconds * 1e3)
            } else {
                format!("{seconds} s")
            };
            ui.selectable_value(span, seconds, RichText::new(text).small());
        }
    });
}
