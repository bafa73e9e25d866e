//! The way over the board that finds the stone soonest.
//!
//! It is made leg by leg. Each leg is the one that passes over the most likelihood for its time,
//! of all the quickest ways to any cell.

use boardbench_games::{Cell, gomoku::Board};

use super::grid::{Grid, Place, place_of, steps};

/// The time of one step is 1. An axis that sets off or turns round adds this much.
const SETTING_OFF: f32 = 0.08;
const TURNING_ROUND: f32 = 0.35;
/// Ways weighed for the cost of a unit of an engine's work, which is some 36 looks at the board.
const WAYS_IN_A_UNIT: u32 = 12;

/// Cells to pass over in turn. Stones on the way are left out, so two need not be neighbours.
pub(super) type Route = heapless::Vec<Cell, { Board::MAX_CELLS }>;

/// The best of the quickest ways to a cell.
#[derive(Debug, Clone, Copy, Default)]
struct Way {
    gain: f32,
    time: f32,
    /// Its last step.
    heading: [i8; 2],
}

impl Way {
    fn rate(&self) -> f32 {
        self.gain / self.time
    }

    fn then(self, heading: [i8; 2], gain: f32) -> Self {
        let turn = |axis: usize| match (self.heading[axis], heading[axis]) {
            (0, 1 | -1) => SETTING_OFF,
            (was, is) if was * is < 0 => TURNING_ROUND,
            _ => 0.0,
        };
        Self { gain: self.gain + gain, time: self.time + 1.0 + turn(0).max(turn(1)), heading }
    }
}

struct Planner<'a> {
    board: &'a Board,
    /// 0 once a cell is on the route.
    odds: Grid<f32>,
    ways: Grid<Way>,
    weighed: u32,
}

/// A route from the sensor's place over every cell with odds, and the work that it took.
pub(super) fn plan(board: &Board, odds: Grid<f32>, mut from: Place) -> (Route, u32) {
    let mut planner = Planner { board, odds, ways: Grid::default(), weighed: 0 };
    let (mut route, mut heading) = (Route::new(), [0; 2]);
    route.extend(board.cell(from[0], from[1]).filter(|&cell| planner.take(cell)));
    while let Some(end) = planner.best_leg(from, heading) {
        let (begun, mut at) = (route.len(), place_of(end));
        while let Some(cell) = board.cell(at[0], at[1]).filter(|_| at != from) {
            route.extend(Some(cell).filter(|&cell| planner.take(cell)));
            at = [0, 1].map(|axis| at[axis] - i32::from(planner.ways[cell].heading[axis]));
        }
        route[begun..].reverse();
        (from, heading) = (place_of(end), planner.ways[end].heading);
    }
    (route, planner.weighed / WAYS_IN_A_UNIT)
}

impl Planner<'_> {
    /// Says whether the cell was still to be read.
    fn take(&mut self, cell: Cell) -> bool {
        core::mem::take(&mut self.odds[cell]) > 0.0
    }

    /// Fills `ways` ring by ring, and gives the end of the best.
    fn best_leg(&mut self, from: Place, heading: [i8; 2]) -> Option<Cell> {
        let mut best: Option<Cell> = None;
        for distance in 1..=2 * i32::from(self.board.size()) {
            for cell in ring(self.board, from, distance) {
                self.ways[cell] = self.best_way(from, heading, cell);
                let is_best = |best| self.ways[cell].rate() > self.ways[best].rate();
                if self.odds[cell] > 0.0 && best.is_none_or(is_best) {
                    best = Some(cell);
                }
            }
        }
        best
    }

    fn best_way(&mut self, from: Place, heading: [i8; 2], cell: Cell) -> Way {
        let gain = self.odds[cell];
        let (to, distance) = (place_of(cell), steps(from, place_of(cell)));
        // From beside the board, or from next door, the way is straight.
        let straight = Way { gain: 0.0, time: (distance - 1) as f32, heading };
        let step = |before: Place| [0, 1].map(|axis| (to[axis] - before[axis]).signum() as i8);
        let mut best = None::<Way>;
        for before in ring(self.board, to, 1) {
            if distance > 1 && steps(from, place_of(before)) == distance - 1 {
                self.weighed += 1;
                let way = self.ways[before].then(step(place_of(before)), gain);
                let order = |way: Way| (way.rate(), -way.time);
                best = best.filter(|&best| order(best) >= order(way)).or(Some(way));
            }
        }
        best.unwrap_or_else(|| straight.then(step(from), gain))
    }
}

/// The cells that are exactly so many steps from a place.
fn ring(board: &Board, [x, y]: Place, distance: i32) -> impl Iterator<Item = Cell> + use<> {
    let size = board.size();
    (-distance..distance)
        .flat_map(move |n| [[n, -distance], [distance, n], [-n, distance], [-distance, -n]])
        .filter_map(move |[dx, dy]| Cell::on_board(size, x + dx, y + dy))
}

#[cfg(test)]
mod tests {
    use boardbench_games::gomoku::Stone;

    use super::*;

    fn route(board: &Board, from: Place, odds_of: impl Fn(Cell) -> f32) -> Route {
        let mut odds = Grid::default();
        board.free_cells().for_each(|cell| odds[cell] = odds_of(cell));
        plan(board, odds, from).0
    }

    #[test]
    fn every_free_cell_comes_once_from_any_start() {
        for (size, from) in [(5, [0, 0]), (10, [4, -3]), (10, [3, 3]), (20, [21, 7])] {
            let mut board = Board::new(size).unwrap();
            board.set(board.centre(), Some(Stone::Black));
            let mut cells = route(&board, from, |cell| (cell.x() * 7 % 5 + cell.y()) as f32);
            cells.sort_unstable();
            assert!(cells.into_iter().eq(board.free_cells()), "size {size}");
        }
    }

    #[test]
    fn a_likely_cell_is_reached_by_a_quickest_way_that_takes_in_another() {
        let odds = |cell: Cell| match place_of(cell) {
            [5, 6] => 1.0,
            [7, 3] => 0.1,
            _ => 0.001,
        };
        let cells = route(&Board::new(10).unwrap(), [5, 0], odds);
        assert_eq!([cells[2], cells[5]].map(place_of), [[7, 3], [5, 6]]);
    }
}
