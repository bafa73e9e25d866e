//! Tracks the whole-cell shifts by which the position may be wrong, and rules them out with
//! readings.
//!
//! After a knock by a whole cell, the encoder and the pins agree as before. It does show on the
//! board, where the stones seem to have moved.

use boardbench_games::Cell;

use super::{
    board_model::BoardModel,
    cell_reader::Observation,
    grid::{Grid, Place, place_of, steps},
};

/// The largest position error, in cells on either axis, that the stones can reveal.
pub(super) const REACH: i32 = 3;
const SIDE: i32 = 2 * REACH + 1;
/// A shift is the true place minus the believed one, so this means that the belief is right.
pub(super) const NO_SHIFT: Place = [0, 0];

/// A rectangle of places.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rect {
    pub low: Place,
    pub high: Place,
}

impl Rect {
    fn contains_on(self, axis: usize, at: i32) -> bool {
        (self.low[axis]..=self.high[axis]).contains(&at)
    }

    pub(super) fn contains(self, place: Place) -> bool {
        (0..2).all(|axis| self.contains_on(axis, place[axis]))
    }
}

#[derive(Debug, Clone)]
pub(super) struct Localiser {
    /// A bit for each shift that is still possible.
    shifts: u64,
    /// Which of empty, robot and human the sensor has reported. A stuck sensor reports only one.
    shown: [bool; 3],
    /// Where the carriage has been, and so can go again.
    visited: Rect,
    /// Cells that have been read. Reading one again adds nothing, even if it unexpectedly held the
    /// human's new stone.
    read: Grid<bool>,
}

fn bit([dx, dy]: Place) -> u64 {
    1 << ((dy + REACH) * SIDE + dx + REACH)
}

pub(super) fn shifted(cell: Cell, [dx, dy]: Place) -> Place {
    [cell.x() + dx, cell.y() + dy]
}

impl Localiser {
    /// Assumes that either axis, but not both, may have been knocked by up to `reach` cells.
    pub(super) fn unconfirmed(here: Place, reach: i32) -> Self {
        let shifts = (-reach..=reach).fold(0, |bits, by| bits | bit([by, 0]) | bit([0, by]));
        let visited = Rect { low: here, high: here };
        Self { shifts, shown: [reach == 0; 3], visited, read: Grid::default() }
    }

    /// Assumes that both axes may be off.
    pub(super) fn lost(here: Place) -> Self {
        Self { shifts: (1 << (SIDE * SIDE)) - 1, ..Self::unconfirmed(here, REACH) }
    }

    pub(super) fn certain(here: Place) -> Self {
        Self::unconfirmed(here, 0)
    }

    fn shifts(&self) -> impl Iterator<Item = Place> + use<> {
        let bits =
            core::iter::successors(Some(self.shifts), |bits| Some(bits & bits.wrapping_sub(1)));
        let indices = bits.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as i32);
        indices.map(|index| [index % SIDE - REACH, index / SIDE - REACH])
    }

    /// The smallest shift that is still possible.
    pub(super) fn likeliest(&self) -> Option<Place> {
        self.shifts().min_by_key(|[dx, dy]| dx.abs() + dy.abs())
    }

    /// Whether only one shift is left, and the sensor has shown that it is not stuck.
    pub(super) fn is_settled(&self) -> bool {
        self.shifts.count_ones() == 1 && self.kinds_shown() >= 2
    }

    fn kinds_shown(&self) -> usize {
        self.shown.iter().filter(|&&shown| shown).count()
    }

    pub(super) fn visit(&mut self, place: Place) {
        let Rect { low, high } = &mut self.visited;
        for (axis, at) in place.into_iter().enumerate() {
            (low[axis], high[axis]) = (low[axis].min(at), high[axis].max(at));
        }
    }

    pub(super) fn observe(&mut self, model: &BoardModel, cell: Cell, seen: Observation) {
        let Some(shown) = self.shown.get_mut(seen as usize) else { return };
        (*shown, self.read[cell]) = (true, true);
        for shift in self.shifts().filter(|&shift| !model.allows(shifted(cell, shift), seen)) {
            self.shifts &= !bit(shift);
        }
    }

    /// How many of the possible shifts would make a drive to `place` end at an end stop.
    pub(super) fn overruns(&self, rails: Rect, place: Place) -> usize {
        let hits_stop = |shift: &Place| {
            (0..2).any(|axis| {
                !self.visited.contains_on(axis, place[axis])
                    && if place[axis] < self.visited.low[axis] {
                        place[axis] + shift[axis] < rails.low[axis]
                    } else {
                        place[axis] + shift[axis] > rails.high[axis]
                    }
            })
        };
        // This is asked at every poll, and the position is usually known.
        if self.shifts == bit(NO_SHIFT) {
            return hits_stop(&NO_SHIFT).into();
        }
        self.shifts().filter(hits_stop).count()
    }

    /// Picks the cell that gives the most information for its detour on the way from `here` to
    /// `destination`, or `None` if no cell gives any. Also returns how many board lookups that
    /// took.
    pub(super) fn next_landmark(
        &self,
        model: &BoardModel,
        rails: Rect,
        [here, destination]: [Place; 2],
        avoid: Option<Cell>,
    ) -> (Option<Cell>, u32) {
        let Some(likeliest) = self.likeliest() else { return (None, 0) };
        let score = |cell: Cell| {
            let seen = model.expected(shifted(cell, likeliest))?;
            let ruled_out =
                self.shifts().filter(|&shift| !model.allows(shifted(cell, shift), seen)).count();
            // A failed sensor might also report an empty cell, so stones come first.
            let novelty = match self.kinds_shown() < 2 && !self.shown[seen as usize] {
                true if seen == Observation::Empty && self.kinds_shown() == 0 => 0,
                is_new => usize::from(is_new),
            };
            let place = place_of(cell);
            let detour = steps(here, place) + steps(place, destination) - steps(here, destination);
            let cost = 1.0 + 0.2 * steps(here, place) as f32 + detour as f32;
            let risk = 1.0 + 100.0 * self.overruns(rails, place) as f32;
            Some((cell, (ruled_out + novelty) as f32 / (cost * risk)))
        };
        let usable = |&cell: &Cell| {
            rails.contains(place_of(cell))
                && !model.unreliable[cell]
                && !self.read[cell]
                && avoid != Some(cell)
        };
        let best = model.board.cells().filter(usable).filter_map(score).filter(|best| best.1 > 0.0);
        let lookups = model.board.dimensions().area() as u32 * self.shifts.count_ones();
        (best.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(cell, _)| cell), lookups)
    }
}

#[cfg(test)]
mod tests {
    use boardbench_games::gomoku::{Board, Stone};

    use super::*;

    const RAILS: Rect = Rect { low: [0, 0], high: [10, 10] };

    fn model() -> BoardModel {
        let mut board = Board::new(10).unwrap();
        for (name, stone) in [("e5", Stone::Black), ("f6", Stone::Black), ("e6", Stone::White)] {
            board.set(name.parse().unwrap(), Some(stone));
        }
        BoardModel::new(board, Stone::Black)
    }

    #[test]
    fn landmarks_find_every_shift_within_reach() {
        let model = model();
        for truth in Localiser::lost([5, 5]).shifts() {
            let (mut localiser, mut here) = (Localiser::lost([5, 5]), [5, 5]);
            while !localiser.is_settled() {
                let cell = localiser.next_landmark(&model, RAILS, [here; 2], None).0.unwrap();
                here = place_of(cell);
                // With both axes off, and one by three cells, every stone may be risky to reach.
                let is_gamble = !truth.contains(&0) && truth.iter().any(|by| by.abs() == REACH);
                assert!(is_gamble || RAILS.contains(shifted(cell, truth)), "{truth:?}: at {cell}");
                localiser.visit(here);
                localiser.observe(&model, cell, model.expected(shifted(cell, truth)).unwrap());
            }
            assert_eq!(localiser.likeliest(), Some(truth));
        }
    }

    #[test]
    fn an_edge_is_dangerous_until_a_stone_confirms_the_position() {
        let mut localiser = Localiser::unconfirmed([5, 0], 2);
        let overruns = |localiser: &Localiser| {
            [[7, 0], [5, 8], [5, 10]].map(|to| localiser.overruns(RAILS, to))
        };
        assert_eq!(overruns(&localiser), [0, 0, 2]);
        localiser.observe(&model(), "e5".parse().unwrap(), Observation::Robot);
        assert_eq!(overruns(&localiser), [0, 0, 0]);
    }

    #[test]
    fn a_sensor_that_shows_one_colour_settles_nothing() {
        let (model, mut localiser) = (model(), Localiser::unconfirmed([5, 5], 1));
        localiser.observe(&model, "e5".parse().unwrap(), Observation::Robot);
        assert!(!localiser.is_settled());
        localiser.observe(&model, "d5".parse().unwrap(), Observation::Empty);
        assert!(localiser.is_settled());
    }
}
