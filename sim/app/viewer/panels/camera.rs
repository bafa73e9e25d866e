//! Zooming and panning the machine.

use bevy_egui::egui::{self, Align2, Key, Rect, Response, Ui, Vec2, vec2};
use boardbench_draw::{Placement, Point};

use super::widgets::wheel_zoom;
use crate::viewer::scene::Scene;

const ZOOM_MAX: f32 = 12.0;

pub(super) struct Camera {
    /// The scale, as a multiple of the one at which the whole machine fits.
    zoom: f32,
    /// How far the camera is from the drawing's middle, in the drawing's units.
    offset: Vec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, offset: Vec2::ZERO }
    }
}

impl Camera {
    /// Follows the wheel and the drags on a drawing of this size, and returns where it then is.
    pub(super) fn place(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        response: &Response,
        size: Point,
    ) -> Placement {
        let area = response.rect;
        let fitted = Placement::fit(size, area.min.into(), area.size().into());
        if let Some(pointer) = response.hover_pos() {
            let zoom = (self.zoom * wheel_zoom(ui)).clamp(1.0, ZOOM_MAX);
            self.offset +=
                (pointer - area.center()) / fitted.scale * (1.0 / self.zoom - 1.0 / zoom);
            self.zoom = zoom;
        }
        let (scale, reach) =
            (fitted.scale * self.zoom, Vec2::from(size) / 2.0 * (1.0 - 1.0 / self.zoom));
        self.offset = (self.offset - response.drag_delta() / scale).clamp(-reach, reach);
        let corner: Rect = Align2::RIGHT_TOP.align_size_within_rect(vec2(64.0, 20.0), area);
        let is_clicked =
            self.zoom > 1.0 && ui.place(corner, egui::Button::new("Show all").small()).clicked();
        if is_clicked || scene.consume_key(ui, Key::Num0) {
            *self = Self::default();
        }
        let corner = area.min - self.offset * scale;
        Placement::centred(size, corner.into(), area.size().into(), scale)
    }
}
