//! The matrix as a PNG.

use std::io::{self, Write};

use boardbench_harness::Picture;

/// In pixels.
const PITCH: usize = 56;
const MARGIN: usize = 12;
const SIDE: usize = 8 * PITCH + 2 * MARGIN;
const RADIUS: f32 = 22.0;

const FACE: [u8; 3] = [14, 14, 16];
const UNLIT: [u8; 3] = [36, 34, 32];
/// A dot that the trace says nothing of is a ring of this colour.
const UNKNOWN: [u8; 3] = [84, 92, 112];

pub(crate) fn png(out: &mut dyn Write, picture: &Picture) -> io::Result<()> {
    let colours: [[u8; 3]; 64] = std::array::from_fn(|dot| picture.srgb(dot));
    let pixel = |x: usize, y: usize| {
        let [(column, dx), (row, dy)] = [x, y].map(|at| {
            let place = (at.saturating_sub(MARGIN) / PITCH).min(7);
            (place, at as f32 + 0.5 - (MARGIN + place * PITCH + PITCH / 2) as f32)
        });
        let (dot, inside) = (8 * row + column, RADIUS - (dx * dx + dy * dy).sqrt());
        let (colour, cover) = match picture.dots().unknown >> dot & 1 {
            1 => (UNKNOWN, inside.min(2.5 - inside)),
            // Light adds to the lens's own grey, so that a faint ghost still shows.
            _ => (
                [0, 1, 2].map(|c| {
                    UNLIT[c]
                        + (f32::from(255 - UNLIT[c]) / 255.0 * f32::from(colours[dot][c])) as u8
                }),
                inside,
            ),
        };
        let cover = cover.clamp(0.0, 1.0);
        [0, 1, 2].map(|c| (f32::from(FACE[c]) * (1.0 - cover) + f32::from(colour[c]) * cover) as u8)
    };
    let data = Vec::from_iter((0..SIDE * SIDE).flat_map(|at| pixel(at % SIDE, at / SIDE)));
    let mut encoder = png::Encoder::new(out, SIDE as u32, SIDE as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&data)?;
    Ok(writer.finish()?)
}
