//! The LED matrix. A unit is a tenth of a dot's pitch.

use boardbench_console::ConsoleReplay;
use boardbench_core::srgb;

use super::{
    Anchor, Drawing, Rgba,
    cause::Cause,
    palette::{FAINT, WHITE, mix, rgb},
};

const PITCH: f32 = 10.0;
const RADIUS: f32 = 3.9;
/// Room for the rows' numbers and the columns' letters.
const LABELS: f32 = 5.0;
const BORDER: f32 = 2.0;

/// A row scan lights an LED for this fraction of the time.
pub const ROW_DUTY: f32 = 1.0 / 8.0;

const FACE: Rgba = rgb(0x0a0a0c);
const UNLIT: Rgba = rgb(0x232120);

/// Returns the colour of a lens with this light in it. The light adds to the lens's own grey, so
/// that faint ghosting shows.
pub fn lens(light: [u8; 3]) -> Rgba {
    let [red, green, blue] = [0, 1, 2].map(|c| mix(UNLIT, WHITE, f32::from(light[c]) / 255.0)[c]);
    [red, green, blue, u8::MAX]
}

/// Draws the light on a fixed scale, so that a dim display looks dim. An LED at its rated current
/// that is lit for the fraction `duty` of the time has full brightness.
pub fn draw_light(console: ConsoleReplay<'_>, light: &[[f32; 2]; 64], duty: f32) -> Drawing {
    draw(&light.map(|dot| srgb(dot, console.rated_light() * duty)), console.unknown_columns())
}

/// Marks the cells of these causes on a drawing of the matrix.
pub fn mark(drawing: &mut Drawing, causes: &[&Cause]) {
    drawing.mark(causes, |cell| [cell.x(), cell.y()].map(|n| along(n as u8 - 1)), PITCH);
}

fn along(dot: u8) -> f32 {
    LABELS + BORDER + PITCH * (f32::from(dot) + 0.5)
}

pub fn draw(colours: &[[u8; 3]; 64], unknown_columns: u8) -> Drawing {
    let side = LABELS + 8.0 * PITCH + 2.0 * BORDER;
    let mut drawing = Drawing::new([side + 1.0; 2]);
    drawing.rectangle([LABELS; 2], [side; 2], 2.5, FACE);

    for n in 0..8 {
        drawing.text([along(n), LABELS / 2.0], 3.6, Anchor::Middle, FAINT, char::from(b'a' + n));
        drawing.text([LABELS / 2.0, along(n)], 3.6, Anchor::Middle, FAINT, n + 1);
    }
    for (dot, &light) in (0..).zip(colours) {
        let (centre, colour) = ([along(dot % 8), along(dot / 8)], lens(light));
        if unknown_columns >> (dot % 8) & 1 == 1 {
            drawing.text(centre, 5.0, Anchor::Middle, FAINT, '?');
            continue;
        }
        let level = f32::from(light[0].max(light[1])) / 255.0;
        for (radius, glow) in [(1.0, 0.08), (0.5, 0.2)].into_iter().filter(|_| level > 0.1) {
            drawing.disc(centre, RADIUS + radius, mix(FACE, colour, glow * level));
        }
        drawing.disc(centre, RADIUS, colour);
        // Green has a ring and orange has half of one, for people who cannot tell the hues apart.
        let (ring, [red, green, _]) = (mix(FACE, WHITE, 0.3 + 0.7 * level), light);
        if level > 0.3 && green > red {
            drawing.ring(centre, RADIUS + 0.3, 0.6, ring);
        } else if level > 0.3 && green > red / 2 {
            drawing.arcs(centre, RADIUS + 0.3, 0.6, ring, [[0.0, 0.5]]);
        }
    }
    drawing
}
