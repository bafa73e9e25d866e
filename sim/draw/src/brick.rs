//! The brick's screen, where a unit is one of its pixels, and a bare brick's motors.

use boardbench_brick::BrickReplay;
use boardbench_hal::{
    Instant,
    nxt::{SCREEN_HEIGHT, SCREEN_WIDTH},
};

use super::{
    Anchor, Drawing,
    palette::{BEAM, CASE, FAINT, ORANGE, TEXT, rgb},
};

const BEZEL: f32 = 6.0;

/// Draws a brick with nothing built around it: its screen, and a wheel on each motor.
pub fn draw_bare(brick: BrickReplay<'_>, time: Instant) -> Drawing {
    let mut drawing = Drawing::new([128.0, 146.0]);
    drawing.add_fitted(draw(&brick.screen(time)), [8.0, 2.0], [112.0, 76.0]);
    for (motor, name) in (0..).zip(['A', 'B', 'C']) {
        let [power, angle] = [brick.power(motor, time..time), brick.angle(motor, time..time)]
            .map(|changes| changes[0][1]);
        let centre @ [x, y] = [24.0 + 40.0 * motor as f32, 107.0];
        let (sine, cosine) = (angle.to_radians() as f32).sin_cos();
        drawing.text([x, 87.0], 6.0, Anchor::Middle, FAINT, format!("motor {name}"));
        drawing.disc(centre, 14.0, BEAM);
        drawing.line([centre, [x + 13.0 * sine, y - 13.0 * cosine]], 2.5, ORANGE);
        drawing.disc(centre, 3.5, ORANGE);
        drawing.text([x, 128.0], 6.0, Anchor::Middle, TEXT, format!("power {power}"));
        drawing.text([x, 136.0], 6.0, Anchor::Middle, TEXT, format!("{angle}°"));
    }
    drawing
}

pub fn draw(screen: &[u128; SCREEN_HEIGHT]) -> Drawing {
    let size = [SCREEN_WIDTH, SCREEN_HEIGHT].map(|pixels| pixels as f32 + 2.0 * BEZEL);
    let mut drawing = Drawing::new(size);
    drawing.rectangle([0.0; 2], size, 4.0, CASE);
    drawing.rectangle([BEZEL - 3.0; 2], size.map(|side| side - BEZEL + 3.0), 1.5, rgb(0x9fb394));
    for (y, &row) in (0u8..).zip(screen.iter().rev()) {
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
