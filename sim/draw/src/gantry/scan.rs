//! The path of this turn's scan.

use super::TopView;
use crate::{
    Anchor, Drawing, Rgba,
    palette::{self, faded, lego, mix},
    replay_state::ReplayState,
};

impl TopView<'_> {
    /// Draws the path. A ghost's is dashed, and a little to one side.
    pub(super) fn path(
        &self,
        drawing: &mut Drawing,
        state: &ReplayState,
        colour: Rgba,
        is_ghost: bool,
    ) {
        let shift = if is_ghost { 0.13 } else { 0.0 };
        let points: Vec<_> = state
            .scan
            .iter()
            .map(|&(cell, _)| self.centre(cell).map(|at| at + shift * self.pitch))
            .collect();
        for leg in points.windows(2) {
            let at = |part: f32| [0, 1].map(|n| leg[0][n] + (leg[1][n] - leg[0][n]) * part);
            let length = (leg[1][0] - leg[0][0]).abs().max((leg[1][1] - leg[0][1]).abs());
            let (dashes, filled) =
                if is_ghost { ((length / 4.0).ceil(), 0.55) } else { (1.0, 1.0) };
            for dash in (0..dashes as u16).map(f32::from) {
                drawing.line(
                    [at(dash / dashes), at((dash + filled) / dashes)],
                    0.8,
                    faded(colour, 0.85),
                );
            }
        }
        for &point in &points {
            drawing.disc(point, 1.2, colour);
        }
    }

    /// Writes the number of its first visit in the corner of each cell that was read.
    pub(super) fn visit_numbers(&self, drawing: &mut Drawing, state: &ReplayState) {
        let colour = mix(self.scan_colour(), palette::against(lego(self.layout.board)), 0.45);
        for (index, &(cell, _)) in state.scan.iter().enumerate() {
            let is_new = state.scan.iter().position(|&(other, _)| other == cell) == Some(index);
            if is_new && state.stones.iter().all(|stone| stone.cell != cell) {
                let [x, y] = self.centre(cell);
                drawing.text(
                    [x - self.pitch * 0.43, y - self.pitch * 0.29],
                    self.pitch * 0.3,
                    Anchor::Start,
                    colour,
                    index + 1,
                );
            }
        }
    }
}
