//! The way that this turn's scan has taken.

use super::TopView;
use crate::draw::{
    Anchor, Drawing, Ink,
    palette::{self, SCAN, faded, lego, mix},
    story::Story,
};

impl TopView<'_> {
    /// `shift` moves it aside, in cells, so that two paths both show.
    pub(super) fn path(&self, drawing: &mut Drawing, story: &Story, ink: Ink, shift: f32) {
        let points = Vec::from_iter(
            story.scan.iter().map(|&(cell, _)| self.centre(cell).map(|at| at + shift * self.pitch)),
        );
        points.windows(2).for_each(|leg| drawing.line([leg[0], leg[1]], 0.8, faded(ink, 0.85)));
        points.iter().for_each(|&point| drawing.disc(point, 1.2, ink));
    }

    /// The first visit's number, in the corner of each cell that was read.
    pub(super) fn order(&self, drawing: &mut Drawing, story: &Story) {
        let ink = mix(SCAN, palette::against(lego(self.layout.board)), 0.45);
        for (index, &(cell, _)) in story.scan.iter().enumerate() {
            let is_new = story.scan.iter().position(|&(other, _)| other == cell) == Some(index);
            if is_new && story.stones.iter().all(|stone| stone.cell != cell) {
                let [x, y] = self.centre(cell);
                drawing.text(
                    [x - self.pitch * 0.43, y - self.pitch * 0.29],
                    self.pitch * 0.3,
                    Anchor::Start,
                    ink,
                    index + 1,
                );
            }
        }
    }
}
