//! The hopper from the side, in millimetres.

use boardbench_gantry::{GantryFrame, GantryReplay};
use boardbench_hal::Instant;

use super::{
    Anchor, Drawing,
    palette::{BEAM, FAINT, ORANGE, PLASTIC, lego},
};

/// The funnel's least height in the drawing, in ball diameters.
const LOWEST_RIM: f64 = 4.5;

pub fn draw(gantry: GantryReplay<'_>, frame: &GantryFrame) -> Drawing {
    let (view, diameter) = (&gantry.layout.hopper, gantry.layout.ball_diameter);
    // The walls go on far above a full load, which would leave the balls small.
    let full = gantry.frame(Instant::START).balls;
    let rim = full
        .iter()
        .chain(&frame.balls)
        .map(|[_, y]| y + diameter)
        .fold(LOWEST_RIM * diameter, f64::max);
    let walls: Vec<_> =
        view.walls.iter().map(|wall| below(wall, rim)).filter(|wall| wall.len() > 2).collect();
    let reach = view.vane.iter().flatten().map(|[x, y]| (x * x + y * y).sqrt()).fold(0.0, f64::max);
    let across = || walls.iter().flatten().map(|[x, _]| *x);
    let (left, right) = (across().fold(-reach, f64::min), across().fold(reach, f64::max));
    let at = |[x, y]: [f64; 2]| [(x - left) as f32, (rim - y) as f32];
    let mut drawing = Drawing::new(at([right, -reach - diameter / 4.0]));

    for wall in &walls {
        drawing.polygon(wall.iter().copied().map(at), BEAM);
    }
    let (sine, cosine) = frame.vane.to_radians().sin_cos();
    for bar in &view.vane {
        drawing
            .polygon(bar.map(|[x, y]| at([x * cosine + y * sine, y * cosine - x * sine])), ORANGE);
    }
    drawing.disc(at([0.0; 2]), 2.4, PLASTIC);
    for &centre in &frame.balls {
        drawing.ball(at(centre), diameter as f32 / 2.0, lego(gantry.layout.robot));
    }
    if !view.has_bodies {
        let (size, x) = (diameter as f32 * 0.42, at([reach / 2.0, 0.0])[0]);
        for (line, text) in (1u8..).zip(["this model", "only counts", "its balls"]) {
            drawing.text([x, size * 1.2 * f32::from(line)], size, Anchor::End, FAINT, text);
        }
    }
    drawing
}

/// Clips a convex outline to the part that is below `top`.
fn below(corners: &[[f64; 2]; 4], top: f64) -> Vec<[f64; 2]> {
    let mut kept = Vec::new();
    for (&[x, y], &[next_x, next_y]) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        kept.extend((y <= top).then_some([x, y]));
        kept.extend(
            ((y <= top) != (next_y <= top))
                .then(|| [x + (next_x - x) * (top - y) / (next_y - y), top]),
        );
    }
    kept
}
