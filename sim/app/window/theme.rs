//! The panels' look, and small widgets that they share.

use bevy_egui::egui::{
    self, Align2, Color32, Context, FontId, Frame, Rect, RichText, Sense, Stroke, TextStyle, Ui,
    vec2,
};

use crate::draw::{Ink, palette};

pub(super) const ACCENT: Color32 = colour(palette::rgb(0x3d7bf5));
pub(super) const TEXT: Color32 = colour(palette::TEXT);
pub(super) const FAINT: Color32 = colour(palette::FAINT);
pub(super) const PASSED: Color32 = colour(palette::rgb(0x4cc977));
pub(super) const FAILED: Color32 = colour(palette::FAILED);
pub(super) const WARNING: Color32 = colour(palette::CALIBRATION);
pub(super) const GHOST: Color32 = colour(palette::GHOST);
pub(super) const RULE: Color32 = colour(palette::rgb(0x343945));

pub(super) const fn colour([red, green, blue, _]: Ink) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A large window gets larger lettering as well as more room.
pub(super) fn apply(context: &Context, [width, height]: [f32; 2]) {
    let zoom = (width / 1280.0).min(height / 720.0);
    context.set_zoom_factor(
        if zoom >= 1.25 { (zoom * 3.6).floor() / 4.0 } else { zoom.min(1.0) }.max(0.5),
    );
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        let sizes = [
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.5),
            (TextStyle::Small, 11.5),
            (TextStyle::Heading, 19.0),
        ];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) =
            (colour(palette::PANEL), colour(palette::rgb(0x252932)));
        visuals.extreme_bg_color = colour(palette::rgb(0x0f1115));
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        visuals.widgets.noninteractive.bg_stroke.color = RULE;
        let inactive = &mut visuals.widgets.inactive;
        (inactive.fg_stroke.color, inactive.bg_fill, inactive.weak_bg_fill) = (TEXT, RULE, RULE);
    });
}

pub(super) fn panel() -> Frame {
    Frame::new().fill(colour(palette::PANEL)).inner_margin(egui::Margin::symmetric(10, 6))
}

pub(super) fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}

pub(super) fn primary(text: &str) -> egui::Button<'static> {
    egui::Button::new(RichText::new(text).color(Color32::WHITE)).fill(ACCENT)
}

/// A filled dot, or a ring for what may still change.
pub(super) fn dot(ui: &mut Ui, colour: Color32, is_filled: bool) {
    let centre = ui.allocate_exact_size(vec2(11.0, 16.0), Sense::hover()).0.center();
    ui.painter().circle(
        centre,
        4.0,
        if is_filled { colour } else { Color32::TRANSPARENT },
        Stroke::new(1.3, colour),
    );
}

/// A message without the colour codes that it has for a terminal.
pub(super) fn plain(message: &str) -> String {
    anstream::adapter::strip_str(message).to_string().trim_end().to_owned()
}

/// Writes a title at the top of a box and a remark at its foot, and gives the room between.
pub(super) fn frame_with(
    ui: &Ui,
    room: Rect,
    title: &str,
    (remark, colour): (&str, Color32),
) -> Rect {
    let font = FontId::proportional(12.5);
    ui.painter().text(room.center_top(), Align2::CENTER_TOP, title, font.clone(), FAINT);
    ui.painter_at(room).text(room.center_bottom(), Align2::CENTER_BOTTOM, remark, font, colour);
    room.with_min_y(room.top() + 18.0)
        .with_max_y(room.bottom() - if remark.is_empty() { 0.0 } else { 18.0 })
}
