//! The hopper from the side, in millimetres.

use boardbench_harness::recording::{GantryFrame, Layout};

use super::{
    Anchor, Drawing,
    palette::{BEAM, FAINT, PLASTIC, lego, rgb},
};

pub(crate) fn draw(layout: &Layout, frame: &GantryFrame) -> Drawing {
    let (view, radius) = (&layout.hopper, layout.ball_diameter / 2.0);
    // The last wall is a lid, far above any ball that lies still.
    let walls = view.walls.split_last().map_or(&[][..], |(_, walls)| walls);
    let corners = || walls.iter().chain(&view.vane).flatten();
    let low = [0, 1].map(|n| corners().map(|corner| corner[n]).fold(0.0, f64::min) - radius / 2.0);
    let high = [0, 1].map(|n| corners().map(|corner| corner[n]).fold(0.0, f64::max) + radius / 2.0);
    let at = |[x, y]: [f64; 2]| [(x - low[0]) as f32, (high[1] - y) as f32];
    let mut drawing = Drawing::new(at([high[0], low[1]]));

    walls.iter().for_each(|wall| drawing.polygon(wall.map(at), BEAM));
    let (sine, cosine) = frame.vane.to_radians().sin_cos();
    for bar in &view.vane {
        drawing.polygon(
            bar.map(|[x, y]| at([x * cosine + y * sine, y * cosine - x * sine])),
            rgb(0xf5821f),
        );
    }
    drawing.disc(at([0.0; 2]), 2.4, PLASTIC);
    frame
        .balls
        .iter()
        .for_each(|&centre| drawing.ball(at(centre), radius as f32, lego(layout.robot)));
    if !view.has_bodies {
        let size = drawing.size[1] / 14.0;
        let x = at([-radius, 0.0])[0] * 0.72;
        for (line, text) in (2u8..).zip(["statistical", "model: balls are", "only counted"]) {
            drawing.text([x, size * 1.15 * f32::from(line - 1)], size, Anchor::Middle, FAINT, text);
        }
    }
    drawing
}
