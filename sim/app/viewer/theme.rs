//! The window's look.

use bevy_egui::egui::{self, Color32, Context, FontId, Frame, RichText, TextStyle, vec2};

use boardbench_draw::{Rgba, palette};

pub(super) const ACCENT: Color32 = colour(palette::rgb(0x3d7bf5));
pub(super) const LINK: Color32 = colour(palette::rgb(0x7fb0ff));
pub(super) const TEXT: Color32 = colour(palette::TEXT);
pub(super) const FAINT: Color32 = colour(palette::FAINT);
pub(super) const PASSED: Color32 = colour(palette::rgb(0x4cc977));
pub(super) const FAILED: Color32 = colour(palette::FAILED);
pub(super) const WARNING: Color32 = colour(palette::CALIBRATION);
pub(super) const GHOST: Color32 = colour(palette::GHOST);
pub(super) const RULE: Color32 = colour(palette::RULE);
/// The background of an error message.
pub(super) const ALARM: Color32 = colour(palette::rgb(0x4a1c20));

pub(super) const fn colour([red, green, blue, _]: Rgba) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Sets the style and the zoom. A large window gets larger text as well as more room.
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
        // A blinking cursor would keep the window drawing.
        visuals.text_cursor.blink = false;
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        visuals.widgets.noninteractive.bg_stroke.color = RULE;
        let inactive = &mut visuals.widgets.inactive;
        (inactive.fg_stroke.color, inactive.bg_fill, inactive.weak_bg_fill) = (TEXT, RULE, RULE);
    });
}

pub(super) fn panel() -> Frame {
    clear_panel().fill(colour(palette::PANEL))
}

/// The frame of a panel with a drawing. It has no fill, because Bevy draws behind egui.
pub(super) fn clear_panel() -> Frame {
    Frame::new().inner_margin(egui::Margin::symmetric(10, 6))
}

pub(super) fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}

pub(super) fn primary(text: &str) -> egui::Button<'static> {
    egui::Button::new(RichText::new(text).color(Color32::WHITE)).fill(ACCENT)
}
