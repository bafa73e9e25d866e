//! The path of this turn's scan.

use super::TopView;
use crate::{
    Anchor, Drawing, Rgba,
    palette::{self, faded, lego, mix},
    replay_state::ReplayState,
};

impl TopView<'_> {
    /// Draws the path, offset by `shift` cells so that two paths can both be seen.
    pub(super) fn path(
        &self,
        drawing: &mut Drawing,
        state: &ReplayState,
        colour: Rgba,
        shift: f32,
    ) {
        let points: Vec<_> = state
            .scan
            .iter()
            .map(|&(cell, _)| self.centre(cell).map(|at| at + shift * self.pitch))
            .collect();
        for leg in points.windows(2) {
            drawing.line([leg[0], leg[1]], 0.8, faded(colour, 0.85));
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
