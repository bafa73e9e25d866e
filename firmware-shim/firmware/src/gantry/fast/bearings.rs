//! The whole cells by which the position may be wrong, and the readings that rule them out.
//!
//! A knock by a whole cell shows in neither encoder nor pins. It does show on the board, where the
//! stones seem to have moved.

use boardbench_games::Cell;

use super::{
    eye::Sight,
    grid::{Grid, Place, place_of, steps},
    known::Known,
};

/// The most cells, on either axis, by which the stones can show the position to be wrong.
pub(super) const REACH: i32 = 3;
const SIDE: i32 = 2 * REACH + 1;
/// The true place less the believed one, when the belief is right.
pub(super) const NO_SHIFT: Place = [0, 0];

/// A rectangle of places.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub low: Place,
    pub high: Place,
}

impl Span {
    fn holds_on(self, axis: usize, at: i32) -> bool {
        (self.low[axis]..=self.high[axis]).contains(&at)
    }

    pub(super) fn holds(self, place: Place) -> bool {
        (0..2).all(|axis| self.holds_on(axis, place[axis]))
    }
}

#[derive(Debug, Clone)]
pub(super) struct Bearings {
    /// A bit for each shift that is still possible.
    shifts: u64,
    /// Which of empty, robot and human the sensor has shown. One that is stuck shows only one.
    shown: [bool; 3],
    /// Where the carriage has been, and so can go again.
    visited: Span,
    /// Cells that have told what they can. The human's new stone is not what was expected there.
    read: Grid<bool>,
}

fn bit([dx, dy]: Place) -> u64 {
    1 << ((dy + REACH) * SIDE + dx + REACH)
}

pub(super) fn shifted(cell: Cell, [dx, dy]: Place) -> Place {
    [cell.x() + dx, cell.y() + dy]
}

impl Bearings {
    /// Either axis may have been knocked by up to `reach` cells.
    pub(super) fn unconfirmed(here: Place, reach: i32) -> Self {
        let shifts = (-reach..=reach).fold(0, |bits, by| bits | bit([by, 0]) | bit([0, by]));
        let visited = Span { low: here, high: here };
        Self { shifts, shown: [reach == 0; 3], visited, read: Grid::default() }
    }

    /// Both axes may be off.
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

    /// Whether one shift is left, on the word of a sensor that tells things apart.
    pub(super) fn is_settled(&self) -> bool {
        self.shifts.count_ones() == 1 && self.kinds_shown() >= 2
    }

    fn kinds_shown(&self) -> usize {
        self.shown.iter().filter(|&&shown| shown).count()
    }

    pub(super) fn visit(&mut self, place: Place) {
        let Span { low, high } = &mut self.visited;
        for (axis, at) in place.into_iter().enumerate() {
            (low[axis], high[axis]) = (low[axis].min(at), high[axis].max(at));
        }
    }

    pub(super) fn see(&mut self, known: &Known, cell: Cell, sight: Sight) {
        let Some(shown) = self.shown.get_mut(sight as usize) else { return };
        (*shown, self.read[cell]) = (true, true);
        for shift in self.shifts().filter(|&shift| !known.allows(shifted(cell, shift), sight)) {
            self.shifts &= !bit(shift);
        }
    }

    /// How many of the possible shifts would make a drive to `place` end at an end stop.
    pub(super) fn dangers(&self, rails: Span, place: Place) -> usize {
        let overruns = |shift: &Place| {
            (0..2).any(|axis| {
                !self.visited.holds_on(axis, place[axis])
                    && match place[axis] < self.visited.low[axis] {
                        true => place[axis] + shift[axis] < rails.low[axis],
                        false => place[axis] + shift[axis] > rails.high[axis],
                    }
            })
        };
        self.shifts().filter(overruns).count()
    }

    /// The cell that tells the most for the detour, on the way from `here` to `bound`, and the
    /// looks at the board that the choice took. None if no cell can tell more.
    pub(super) fn next_landmark(
        &self,
        known: &Known,
        rails: Span,
        [here, bound]: [Place; 2],
        avoid: Option<Cell>,
    ) -> (Option<Cell>, u32) {
        let Some(likeliest) = self.likeliest() else { return (None, 0) };
        let worth = |cell: Cell| {
            let sight = known.expected(shifted(cell, likeliest))?;
            let ruled_out =
                self.shifts().filter(|&shift| !known.allows(shifted(cell, shift), sight)).count();
            // An empty cell is what a blind sensor might show, so stones come first.
            let novelty = match self.kinds_shown() < 2 && !self.shown[sight as usize] {
                true if sight == Sight::Empty && self.kinds_shown() == 0 => 0,
                is_new => usize::from(is_new),
            };
            let place = place_of(cell);
            let detour = steps(here, place) + steps(place, bound) - steps(here, bound);
            let cost = 1.0 + 0.2 * steps(here, place) as f32 + detour as f32;
            let risk = 1.0 + 100.0 * self.dangers(rails, place) as f32;
            Some((cell, (ruled_out + novelty) as f32 / (cost * risk)))
        };
        let usable = |&cell: &Cell| {
            rails.holds(place_of(cell))
                && !known.odd[cell]
                && !self.read[cell]
                && avoid != Some(cell)
        };
        let best = known.board.cells().filter(usable).filter_map(worth).filter(|best| best.1 > 0.0);
        let looks = u32::from(known.board.size()).pow(2) * self.shifts.count_ones();
        (best.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(cell, _)| cell), looks)
    }
}

#[cfg(test)]
mod tests {
    use boardbench_games::gomoku::{Board, Stone};

    use super::*;

    const RAILS: Span = Span { low: [0, 0], high: [10, 10] };

    fn known() -> Known {
        let mut board = Board::new(10).unwrap();
        for (name, stone) in [("e5", Stone::Black), ("f6", Stone::Black), ("e6", Stone::White)] {
            board.set(name.parse().unwrap(), Some(stone));
        }
        Known::new(board, Stone::Black)
    }

    #[test]
    fn landmarks_find_every_shift_within_reach() {
        let known = known();
        for truth in Bearings::lost([5, 5]).shifts() {
            let (mut bearings, mut here) = (Bearings::lost([5, 5]), [5, 5]);
            while !bearings.is_settled() {
                let cell = bearings.next_landmark(&known, RAILS, [here; 2], None).0.unwrap();
                here = place_of(cell);
                // Three cells off, and off both ways, every stone can lie where a step is a gamble.
                let is_gamble = !truth.contains(&0) && truth.iter().any(|by| by.abs() == REACH);
                assert!(is_gamble || RAILS.holds(shifted(cell, truth)), "{truth:?}: at {cell}");
                bearings.visit(here);
                bearings.see(&known, cell, known.expected(shifted(cell, truth)).unwrap());
            }
            assert_eq!(bearings.likeliest(), Some(truth));
        }
    }

    #[test]
    fn an_edge_is_dangerous_until_a_stone_confirms_the_position() {
        let mut bearings = Bearings::unconfirmed([5, 0], 2);
        let dangers =
            |bearings: &Bearings| [[7, 0], [5, 8], [5, 10]].map(|to| bearings.dangers(RAILS, to));
        assert_eq!(dangers(&bearings), [0, 0, 2]);
        bearings.see(&known(), "e5".parse().unwrap(), Sight::Robot);
        assert_eq!(dangers(&bearings), [0, 0, 0]);
    }

    #[test]
    fn a_sensor_that_shows_one_colour_settles_nothing() {
        let (known, mut bearings) = (known(), Bearings::unconfirmed([5, 5], 1));
        bearings.see(&known, "e5".parse().unwrap(), Sight::Robot);
        assert!(!bearings.is_settled());
        bearings.see(&known, "d5".parse().unwrap(), Sight::Empty);
        assert!(bearings.is_settled());
    }
}
