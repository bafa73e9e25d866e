//! Shows drawings in the window. Their shapes become a Bevy mesh, and their text goes to egui.

use bevy::{
    asset::RenderAssetUsages,
    color::{Color, ColorToComponents},
    math::Vec2,
    mesh::{Indices, Mesh, PrimitiveTopology},
};
use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, Stroke, Ui, epaint};

use super::theme;
use boardbench_draw::{Anchor, Drawing, Placement, Point, Shape};

/// This frame's shapes.
pub(super) struct Canvas {
    /// The machine, which the user can zoom and pan.
    pub machine: Layer,
    pub others: Layer,
}

/// What one camera shows.
pub(super) struct Layer {
    /// The shapes, in egui's points.
    drawing: Drawing,
    /// The part of the window that the camera fills.
    pub area: Rect,
    /// Where the camera's world is in the window. A machine's world is in its drawing's units.
    world: Placement,
}

impl Default for Layer {
    fn default() -> Self {
        let world = Placement { corner: [0.0; 2], scale: 1.0 };
        Self { drawing: Drawing::default(), area: Rect::ZERO, world }
    }
}

impl Canvas {
    pub(super) fn new(window: Rect) -> Self {
        Self { machine: Layer::default(), others: Layer { area: window, ..Layer::default() } }
    }

    /// Adds the machine, which is cut off at the edges of the area.
    pub(super) fn place_machine(
        &mut self,
        ui: &Ui,
        drawing: Drawing,
        area: Rect,
        placement: Placement,
    ) {
        (self.machine.area, self.machine.world) = (area, placement);
        self.machine.place(&ui.painter_at(area), drawing, placement);
    }

    /// Adds a drawing, scaled to fit the area.
    pub(super) fn fit(&mut self, ui: &Ui, drawing: Drawing, area: Rect) {
        let placement = Placement::fit(drawing.size, area.min.into(), area.size().into());
        self.others.place(ui.painter(), drawing, placement);
    }

    /// Adds a drawing at the largest scale that fits and makes each unit a whole number of pixels.
    pub(super) fn fit_pixels(&mut self, ui: &Ui, drawing: Drawing, area: Rect) {
        let (corner, size) = (area.min.into(), area.size().into());
        let pixels = (Placement::fit(drawing.size, corner, size).scale * ui.pixels_per_point())
            .floor()
            .max(1.0);
        let mut placement =
            Placement::centred(drawing.size, corner, size, pixels / ui.pixels_per_point());
        placement.corner =
            placement.corner.map(|at| (at * ui.pixels_per_point()).round() / ui.pixels_per_point());
        self.others.place(ui.painter(), drawing, placement);
    }
}

impl Layer {
    fn place(&mut self, painter: &egui::Painter, drawing: Drawing, placement: Placement) {
        let first = self.drawing.shapes.len();
        self.drawing.add(drawing, placement);
        for (shape, colour) in &self.drawing.shapes[first..] {
            if let Shape::Text { at, size, anchor, text } = shape {
                let align = match anchor {
                    Anchor::Start => Align2::LEFT_CENTER,
                    Anchor::Middle => Align2::CENTER_CENTER,
                    Anchor::End => Align2::RIGHT_CENTER,
                };
                let font = FontId::proportional(size.round().clamp(1.0, 100.0));
                painter.text(at.into(), align, text, font, theme::colour(*colour));
            }
        }
    }

    /// Turns a point of the window into one of the camera's world, where y is up.
    pub(super) fn in_world(&self, point: Vec2) -> Vec2 {
        (point - Vec2::from(self.world.corner)) / self.world.scale * Vec2::new(1.0, -1.0)
    }

    pub(super) fn mesh(&self, pixels_per_point: f32) -> Mesh {
        let mut tessellator =
            epaint::Tessellator::new(pixels_per_point, Default::default(), [1, 1], Vec::new());
        // Bevy cannot take an empty mesh, so it starts with a triangle of no size.
        let (mut triangles, mut colours) = (epaint::Mesh::default(), Vec::new());
        for _ in 0..3 {
            triangles.colored_vertex(egui::Pos2::ZERO, Color32::TRANSPARENT);
        }
        triangles.add_triangle(0, 1, 2);
        colours.resize(3, [0.0; 4]);
        for (shape, [red, green, blue, opacity]) in &self.drawing.shapes {
            // Shapes are tessellated in white, so a vertex's alpha is the shape's coverage there.
            match shape {
                // These may be one pixel high, which a soft edge would blur away.
                Shape::Rectangle { from, to, rounding: 0.0 } => {
                    let [from, to] = [from, to]
                        .map(|corner| (egui::Pos2::from(corner) * pixels_per_point).round());
                    let pixels = Rect::from_min_max(from, to.max(from + egui::Vec2::splat(1.0)));
                    triangles.add_colored_rect(pixels / pixels_per_point, Color32::WHITE);
                }
                _ => tessellator.tessellate_shape(in_white(shape), &mut triangles),
            }
            let [red, green, blue, opacity] =
                Color::srgba_u8(*red, *green, *blue, *opacity).to_linear().to_f32_array();
            let covers = triangles.vertices[colours.len()..]
                .iter()
                .map(|vertex| f32::from(vertex.color.a()) / 255.0);
            colours.extend(covers.map(|cover| [red, green, blue, opacity * cover]));
        }
        let place = |vertex: &epaint::Vertex| {
            self.in_world(Vec2::new(vertex.pos.x, vertex.pos.y)).extend(0.0).to_array()
        };
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_POSITION,
                triangles.vertices.iter().map(place).collect::<Vec<_>>(),
            )
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
            .with_inserted_indices(Indices::U32(triangles.indices))
    }
}

fn in_white(shape: &Shape) -> egui::Shape {
    let white = Color32::WHITE;
    let all = |points: &[Point]| points.iter().map(egui::Pos2::from).collect::<Vec<_>>();
    match shape {
        Shape::Rectangle { from, to, rounding } => {
            egui::Shape::rect_filled(Rect::from_min_max(from.into(), to.into()), *rounding, white)
        }
        Shape::Disc { centre, radius } => egui::Shape::circle_filled(centre.into(), *radius, white),
        // egui strokes a circle on its outside.
        Shape::Ring { centre, radius, width } => egui::Shape::circle_stroke(
            centre.into(),
            radius - width / 2.0,
            Stroke::new(*width, white),
        ),
        Shape::Polygon(corners) => egui::Shape::convex_polygon(all(corners), white, Stroke::NONE),
        Shape::Line { points, width } => egui::Shape::line(all(points), Stroke::new(*width, white)),
        Shape::Text { .. } => egui::Shape::Noop,
    }
}
