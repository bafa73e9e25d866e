//! The board, and what stands on it.

use super::{Overlays, TopView};
use crate::{
    Anchor, Drawing,
    palette::{self, BEAM, BLACK, FAINT, PLASTIC, SCAN, WHITE, faded, lego, mix},
    replay_state::ReplayState,
};

const STUD_PITCH: f32 = 8.0;

impl TopView<'_> {
    pub(super) fn board(&self, drawing: &mut Drawing, state: &ReplayState, overlays: Overlays) {
        let (plain, half) = (lego(self.layout.board), self.pitch / 2.0);
        let [right, top] =
            self.layout.size.sides().map(|cells| self.pitch * f32::from(cells) + half);
        drawing.rectangle(
            self.at([half - 0.6; 2]),
            self.at([right + 0.6, top + 0.6]),
            1.0,
            mix(plain, BLACK, 0.22),
        );
        let studs = (self.pitch / STUD_PITCH).floor().clamp(0.0, 4.0) as u8;
        for cell in self.cells() {
            let is_read = overlays.cells_read && state.scan.iter().any(|&(read, _)| read == cell);
            let (plate, [x, y]) =
                (if is_read { mix(plain, SCAN, 0.2) } else { plain }, self.centre(cell));
            drawing.rectangle([x - half, y - half], [x + half, y + half], 0.0, plate);
            for stud in 0..studs * studs {
                let [dx, dy] = [stud % studs, stud / studs]
                    .map(|n| (f32::from(2 * n + 1) - f32::from(studs)) * STUD_PITCH / 2.0);
                drawing.disc([x + dx + 0.25, y + dy + 0.35], 2.45, mix(plate, BLACK, 0.1));
                drawing.disc([x + dx, y + dy], 2.3, mix(plate, WHITE, 0.3));
            }
        }
        // A square-cornered rectangle is at least a pixel wide, however small the board is drawn.
        let rule = mix(plain, palette::against(plain), 0.25);
        for (axis, cells) in self.layout.size.sides().into_iter().enumerate() {
            for along in (1..cells).map(|line| half + self.pitch * f32::from(line)) {
                let (mut from, mut to) = ([half; 2], [right, top]);
                (from[axis], to[axis]) = (along - 0.2, along + 0.2);
                drawing.rectangle(self.at(from), self.at(to), 0.0, rule);
            }
        }
        let (font_size, along) = (self.font_size, |n| f32::from(n) * self.pitch);
        for column in 1..=self.layout.size.columns {
            let (place, name) = ([along(column), top + font_size], b'a'.wrapping_add(column - 1));
            drawing.text(self.at(place), font_size, Anchor::Middle, FAINT, char::from(name));
        }
        for row in 1..=self.layout.size.rows {
            let place = [right + font_size * 1.1, along(row)];
            drawing.text(self.at(place), font_size, Anchor::Middle, FAINT, row);
        }
    }

    pub(super) fn stones(&self, drawing: &mut Drawing, state: &ReplayState, overlays: Overlays) {
        let radius = self.ball_radius();
        for stone in &state.stones {
            let colour = self.stone_colour(stone);
            let [x, y] = self.centre(stone.cell);
            drawing.disc([x + 0.5, y + 0.7], radius, faded(BLACK, 0.3));
            drawing.stone([x, y], radius, colour, stone.by_human);
            if overlays.numbers {
                drawing.text(
                    [x, y],
                    radius * 0.8,
                    Anchor::Middle,
                    palette::against(colour),
                    stone.number,
                );
            }
        }
    }

    /// Draws the square in which the dropper opens the reloader, and the number of balls left in
    /// it.
    pub(super) fn reloader(&self, drawing: &mut Drawing, state: &ReplayState) {
        let Some(reloader) = self.layout.reloader else { return };
        let ([x, y], reach) = (self.at(reloader.place.map(|at| at as f32)), reloader.reach as f32);
        let left = state.magazine.unwrap_or(reloader.balls);
        let colour = if left > 0 { lego(self.layout.robot) } else { BEAM };
        drawing.rectangle([x - reach, y - reach], [x + reach, y + reach], 1.0, PLASTIC);
        drawing.ball([x, y], 5.2, colour);
        drawing.text([x, y], 5.0, Anchor::Middle, palette::against(colour), left);
    }
}
