//! Small pieces that the panels share.

use bevy_egui::egui::{
    Align2, Color32, FontId, Id, Label, Painter, Pos2, Rect, RichText, Sense, Shape, Stroke, Ui,
    UiBuilder, vec2,
};
use boardbench_draw::cause::Severity;

use crate::viewer::theme;

/// The fraction of a plot or a strip that lies before the cursor.
pub(super) const PAST: f64 = 0.75;

/// Names a panel whose first size is a part of the window's. It gets that size again when the
/// window is resized.
pub(super) fn panel_id(ui: &Ui, name: &str) -> Id {
    let size = ui.ctx().viewport_rect().size();
    Id::new((name, size.x as u32, size.y as u32))
}

pub(super) fn within(ui: &mut Ui, area: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(area))
}

/// Makes the heading above a machine, which says what is going on.
pub(super) fn caption(text: String) -> Label {
    Label::new(RichText::new(text).heading()).truncate()
}

/// The status of a check or a cause. Each has a shape of its own, as well as a colour.
#[derive(Clone, Copy)]
pub(super) enum Status {
    Passed,
    Failed,
    Warning,
    Open,
}

impl Status {
    pub(super) fn colour(self) -> Color32 {
        match self {
            Self::Passed => theme::PASSED,
            Self::Failed => theme::FAILED,
            Self::Warning => theme::WARNING,
            Self::Open => theme::FAINT,
        }
    }

    /// Paints a tick, a cross, a triangle or a ring.
    pub(super) fn paint(self, painter: &Painter, centre: Pos2) {
        let (stroke, at) = (Stroke::new(2.0, self.colour()), |x, y| centre + vec2(x, y));
        painter.add(match self {
            Self::Passed => Shape::line(vec![at(-4.5, 0.0), at(-1.5, 3.5), at(4.5, -4.0)], stroke),
            Self::Failed => Shape::Vec(
                [-4.0, 4.0].map(|y| Shape::line_segment([at(-4.0, y), at(4.0, -y)], stroke)).into(),
            ),
            Self::Warning => Shape::convex_polygon(
                vec![at(0.0, -4.5), at(4.5, 4.0), at(-4.5, 4.0)],
                self.colour(),
                Stroke::NONE,
            ),
            Self::Open => Shape::circle_stroke(centre, 3.5, (1.3, self.colour())),
        });
    }
}

impl From<Severity> for Status {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Warning => Self::Warning,
            Severity::Error => Self::Failed,
        }
    }
}

/// Adds a paragraph with a status's sign before it.
pub(super) fn item<R>(ui: &mut Ui, status: Status, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal_top(|ui| {
        let sign = ui.allocate_exact_size(vec2(10.0, 16.0), Sense::hover()).0;
        status.paint(ui.painter(), sign.center());
        ui.vertical(contents).inner
    });
    row.inner
}

/// The factor by which the wheel or a pinch asks to zoom in this frame.
pub(super) fn wheel_zoom(ui: &Ui) -> f32 {
    ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 400.0).exp())
}

/// Writes a title at the top of a box and a remark at its foot, and returns the area between them.
pub(super) fn frame_with(
    ui: &Ui,
    area: Rect,
    title: &str,
    (remark, colour): (&str, Color32),
) -> Rect {
    let font = FontId::proportional(12.5);
    ui.painter_at(area).text(
        area.center_top(),
        Align2::CENTER_TOP,
        title,
        font.clone(),
        theme::FAINT,
    );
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
