//! The brick's screen. A unit is one of its pixels.

use boardbench_gantry::GantryFrame;
use boardbench_hal::nxt::{SCREEN_HEIGHT, SCREEN_WIDTH};

use super::{
    Drawing,
    palette::{CASE, rgb},
};

const BEZEL: f32 = 6.0;

pub fn draw(frame: &GantryFrame) -> Drawing {
    let size = [SCREEN_WIDTH, SCREEN_HEIGHT].map(|pixels| pixels as f32 + 2.0 * BEZEL);
    let mut drawing = Drawing::new(size);
    drawing.rectangle([0.0; 2], size, 4.0, CASE);
    drawing.rectangle([BEZEL - 3.0; 2], size.map(|side| side - BEZEL + 3.0), 1.5, rgb(0x9fb394));
    for (y, &row) in (0u8..).zip(frame.screen.iter().rev()) {
        let mut rest = row & ((1 << SCREEN_WIDTH) - 1);
        while rest != 0 {
            let start = rest.trailing_zeros();
            let end = start + (rest >> start).trailing_ones();
            let top = BEZEL + f32::from(y);
            drawing.rectangle(
                [BEZEL + start as f32, top],
                [BEZEL + end as f32, top + 1.0],
                0.0,
                rgb(0x1c261b),
            );
            rest &= u128::MAX << end;
        }
    }
    drawing
}
