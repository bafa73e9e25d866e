//! The carriage: where it is, where its ghost is, and where the firmware believes that it is.

use boardbench_hal::nxt::Colour;

use super::{FRAME, Snapshot, TopView};
use crate::{
    Drawing,
    palette::{GHOST, REPORTED, WHITE, faded, lego},
    replay_state::{ReplayState, Stone},
};

impl TopView<'_> {
    /// Draws the ghost's carriage, and those of its stones that the run itself does not have.
    pub(super) fn ghost(&self, drawing: &mut Drawing, ghost: &Snapshot<'_>, own: &ReplayState) {
        let ([dropper, spot], radius) = (self.head(&ghost.frame), self.ball_radius());
        drawing.dashed_ring(dropper, radius + 2.6, 1.4, GHOST);
        drawing.dashed_ring(spot, self.spot_radius() + 1.4, 0.9, GHOST);
        let is_shared = |stone: &Stone| {
            own.stones
                .iter()
                .any(|other| other.cell == stone.cell && other.by_human == stone.by_human)
        };
        for stone in ghost.state.stones.iter().filter(|stone| !is_shared(stone)) {
            let centre = self.centre(stone.cell);
            drawing.dashed_ring(centre, radius, 1.0, GHOST);
            if own.stones.iter().all(|other| other.cell != stone.cell) {
                drawing.stone(centre, radius * 0.5, self.stone_colour(stone), stone.by_human);
            }
        }
    }

    /// Returns the colour sensor's last reading, while the sensor is still over that cell.
    pub fn reading(&self, now: &Snapshot<'_>) -> Option<Colour> {
        let (&(cell, colour), [_, spot]) = (now.state.scan.last()?, self.head(&now.frame));
        (0..2).all(|n| (self.centre(cell)[n] - spot[n]).abs() < self.pitch / 2.0).then_some(colour)
    }

    pub(super) fn carriage(&self, drawing: &mut Drawing, now: &Snapshot<'_>) {
        let ([dropper, spot], radius) = (self.head(&now.frame), self.ball_radius());
        let reach = radius + 3.0;
        let [left, top] = [0, 1].map(|n| dropper[n].min(spot[n]) - reach);
        let [right, bottom] = [0, 1].map(|n| dropper[n].max(spot[n]) + reach);

        for (from, to) in [
            ([left, top], [right, top]),
            ([left, bottom], [right, bottom]),
            ([left, top], [left, bottom]),
            ([right, top], [right, bottom]),
        ] {
            drawing.rectangle(from.map(|at| at - 1.0), to.map(|at| at + 1.0), 1.0, FRAME);
        }
        drawing.ring(dropper, radius + 1.0, 1.8, FRAME);
        drawing.ring(dropper, radius + 1.0, 0.7, lego(self.layout.robot));

        let spot_radius = self.spot_radius();
        if let Some(colour) = self.reading(now) {
            drawing.disc(spot, spot_radius, lego(colour));
        }
        drawing.ring(spot, spot_radius, 1.5, FRAME);
        drawing.ring(spot, spot_radius, 0.6, WHITE);
    }

    pub(super) fn reported(&self, drawing: &mut Drawing, now: &Snapshot<'_>) {
        if let Some(cell) = now.state.aim {
            drawing.ring(self.centre(cell), self.pitch * 0.3, 0.9, REPORTED);
        }
        let Some(position) = now.state.reported else { return };
        let inside = |axis: usize| {
            (f32::from(position[axis]) * self.pitch).clamp(self.low[axis], self.high[axis])
        };
        let ([x, y], arm) = (self.at([inside(0), inside(1)]), self.pitch * 0.22);
        // Firmware reports its position only on arrival, so during a move the cross is merely out
        // of date.
        let colour = faded(REPORTED, if now.is_moving { 0.45 } else { 1.0 });
        if !now.is_moving {
            drawing.line([[x, y], self.head(&now.frame)[0]], 0.5, colour);
        }
        drawing.line([[x - arm, y], [x + arm, y]], 1.2, colour);
        drawing.line([[x, y - arm], [x, y + arm]], 1.2, colour);
    }
}
