//! The hopper from the side, in millimetres.

use boardbench_gantry::{GantryFrame, GantryReplay};
use boardbench_hal::Instant;

use super::{
    Anchor, Drawing, Point,
    palette::{BEAM, BLACK, CASE, FAINT, ORANGE, PLASTIC, lego},
};

/// The funnel's least height in the drawing, in ball diameters.
const LOWEST_RIM: f64 = 4.5;
/// The distance between the stripes that mark an injected obstruction.
const STRIPE_PITCH: f64 = 5.0;

pub fn draw(gantry: GantryReplay<'_>, frame: &GantryFrame) -> Drawing {
    let (view, diameter) = (&gantry.layout.hopper, gantry.layout.ball_diameter);
    // The walls go on far above a full load, which would leave the balls small.
    let full = gantry.frame(Instant::START).balls;
    let lowest_rim = view.pile_height.max(LOWEST_RIM * diameter);
    let rim = full.iter().map(|[_, y]| y + diameter).fold(lowest_rim, f64::max);
    let walls: Vec<_> =
        view.walls.iter().map(|wall| below(wall, rim)).filter(|wall| wall.len() > 2).collect();
    let reach = view.vane.iter().flatten().map(|[x, y]| (x * x + y * y).sqrt()).fold(0.0, f64::max);
    let across = || walls.iter().flatten().map(|[x, _]| *x);
    let (left, right) = (across().fold(-reach, f64::min), across().fold(reach, f64::max));
    let at = |[x, y]: [f64; 2]| [(x - left) as f32, (rim - y) as f32];
    let mut drawing = Drawing::new(at([right, -reach - diameter / 4.0]));

    if frame.jam_bar > 0.0 {
        let [[left, top], _, [right, bottom], _] = view.jam_bar;
        let right = (right - frame.jam_bar_pulled).max(left);
        let depth = (1.0 - frame.jam_bar) * top;
        obstruction(&mut drawing, at([left, top - depth]), at([right, bottom - depth]));
    }
    for wall in &walls {
        drawing.polygon(wall.iter().copied().map(at), BEAM);
    }
    let (sine, cosine) = frame.vane.to_radians().sin_cos();
    let turned = |[x, y]: [f64; 2]| [x * cosine + y * sine, y * cosine - x * sine];
    for bar in &view.vane {
        drawing.polygon(bar.map(turned).map(at), ORANGE);
    }
    drawing.disc(at([0.0; 2]), 2.4, PLASTIC);
    if frame.is_vane_pinned {
        // The peg stands across the arm that points most nearly down, where no ball hides it.
        let arm = view
            .vane
            .first()
            .map_or([0.0; 2], |bar| [0, 1].map(|n| (bar[0][n] + bar[3][n]) * 0.35));
        let [x, y] = turned(arm);
        let arms = [[x, y], [-y, x], [-x, -y], [y, -x]];
        let [x, y] =
            arms.into_iter().fold([x, y], |low, arm| if arm[1] < low[1] { arm } else { low });
        obstruction(&mut drawing, at([x - 5.0, y + 1.6]), at([x + 5.0, y - 1.6]));
    }
    // Balls that are being poured in come into view as they pass the rim.
    for &centre in frame.balls.iter().filter(|[_, y]| y + diameter / 2.0 <= rim) {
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

/// Draws a striped bar, from its top left corner to its bottom right one.
fn obstruction(drawing: &mut Drawing, [left, top]: Point, [right, bottom]: Point) {
    drawing.rectangle([left, top], [right, bottom], 0.0, CASE);
    let stripes = (f64::from(right - left) / STRIPE_PITCH).round().clamp(1.0, 100.0) as u8;
    let half = (right - left) / f32::from(stripes) / 2.0;
    for stripe in 0..stripes {
        let x = left + 2.0 * half * f32::from(stripe);
        let corners = [[x, bottom], [x + half, top], [x + 2.0 * half, top], [x + half, bottom]];
        drawing.polygon(corners, BLACK);
    }
}

/// Clips a convex outline to the part that is below `top`.
fn below(corners: &[[f64; 2]; 4], top: f64) -> Vec<[f64; 2]> {
    let mut kept = Vec::new();
    for (&[x, y], &[next_x, next_y]) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        if y <= top {
            kept.push([x, y]);
        }
        if (y <= top) != (next_y <= top) {
            kept.push([x + (next_x - x) * (top - y) / (next_y - y), top]);
        }
    }
    kept
}
