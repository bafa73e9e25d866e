//! Where the human is likely to play.
//!
//! No one rule describes every opponent, so the guess blends four habits, and gives more weight to
//! those that explain the moves of this game so far.

use boardbench_games::{
    Cell,
    gomoku::{Board, Stone},
};

use super::grid::{Grid, Place, place_of, steps};

const DIRECTIONS: [Place; 4] = [[1, 0], [0, 1], [1, 1], [1, -1]];

/// What a row of five is worth to the only side in it, by the stones that it already has there.
const ROOM_WORTH: [f32; 5] = [0.0, 1.0, 4.0, 14.0, 200.0];
/// What it is worth to touch so many stones of one side along a line.
const TOUCH_WORTH: [f32; 5] = [0.0, 1.0, 3.0, 9.0, 30.0];

#[derive(Debug, Clone, Copy)]
enum Habit {
    /// Builds and blocks the lines that still have room for five.
    Plans,
    /// Lengthens or caps whatever row is longest, with room or without.
    Touches,
    /// Answers near the last two stones.
    Follows,
    /// Plays anywhere.
    Wanders,
}

const HABITS: [Habit; 4] = [Habit::Plans, Habit::Touches, Habit::Follows, Habit::Wanders];

/// What has been learnt of the opponent.
#[derive(Debug, Clone)]
pub(super) struct Guesser {
    human: Stone,
    /// The moves put down to each habit, starting from a few imagined ones.
    credit: [f32; 4],
    /// The latest stone of the robot and of the human.
    latest: [Option<Cell>; 2],
    /// What each habit's appeal added up to in the latest guess.
    totals: [f32; 4],
}

impl Guesser {
    pub(super) fn new(human: Stone) -> Self {
        Self { human, credit: [0.8, 0.6, 0.3, 0.2], latest: [None; 2], totals: [0.0; 4] }
    }

    /// The odds of each free cell, none of them 0, and the work that it took in an engine's units.
    pub(super) fn guess(&mut self, board: &Board) -> (Grid<f32>, u32) {
        let mut appeals = Grid::<[f32; 4]>::default();
        self.totals = [0.0; 4];
        for cell in board.free_cells() {
            appeals[cell] = self.appeals(board, cell);
            (0..4).for_each(|habit| self.totals[habit] += appeals[cell][habit]);
        }
        let mut odds = Grid::default();
        for cell in board.free_cells() {
            odds[cell] = self.shares(appeals[cell]).iter().sum();
        }
        (odds, 2 * board.free_cells().count() as u32)
    }

    /// The human played `cell` on the board of the latest guess.
    pub(super) fn learn(&mut self, board: &Board, cell: Cell) {
        let shares = self.shares(self.appeals(board, cell));
        let sum = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        (0..4).for_each(|habit| self.credit[habit] += shares[habit] / sum);
        self.latest[1] = Some(cell);
    }

    pub(super) fn robot_played(&mut self, cell: Cell) {
        self.latest[0] = Some(cell);
    }

    fn shares(&self, appeals: [f32; 4]) -> [f32; 4] {
        core::array::from_fn(|habit| match self.totals[habit] {
            0.0 => 0.0,
            total => self.credit[habit] * appeals[habit] / total,
        })
    }

    fn appeals(&self, board: &Board, cell: Cell) -> [f32; 4] {
        let lines = DIRECTIONS.map(|direction| Line::through(board, cell, direction));
        let sides = |worth: fn(&Line, Stone) -> f32| {
            [self.human, self.human.other()]
                .map(|side| lines.iter().map(|line| worth(line, side)).sum::<f32>())
        };
        HABITS.map(|habit| match habit {
            Habit::Plans => {
                let [own, other] = sides(Line::room);
                sharpen(own + 0.8 * other)
            }
            Habit::Touches => {
                let [own, other] = sides(Line::touch);
                sharpen(own.max(0.9 * other) + 0.3 * own.min(other))
            }
            Habit::Follows => {
                // Before any stone, people play near the middle.
                let anchors = self.latest.map(|stone| stone.unwrap_or(board.centre()));
                let nearness = |anchor| 1.0 / (1 + steps(place_of(anchor), place_of(cell))) as f32;
                anchors.into_iter().map(|anchor| sharpen(nearness(anchor))).sum()
            }
            Habit::Wanders => 1.0,
        })
    }
}

/// Players take the best of their moves far more often than its lead in worth would suggest.
fn sharpen(worth: f32) -> f32 {
    let square = worth * worth;
    square * square
}

/// The four cells on either side of a free one; `None` is off the board.
struct Line([Option<Option<Stone>>; 9]);

impl Line {
    fn through(board: &Board, cell: Cell, [dx, dy]: Place) -> Self {
        Self(core::array::from_fn(|index| {
            let along = index as i32 - 4;
            board.cell(cell.x() + along * dx, cell.y() + along * dy).map(|at| board.get(at))
        }))
    }

    fn room(&self, side: Stone) -> f32 {
        let is_open =
            |five: &&[_]| !five.contains(&None) && !five.contains(&Some(Some(side.other())));
        let stones = |five: &[_]| five.iter().filter(|&&at| at == Some(Some(side))).count();
        self.0.windows(5).filter(is_open).map(|five| ROOM_WORTH[stones(five)]).sum()
    }

    fn touch(&self, side: Stone) -> f32 {
        let is_own = |at: &&Option<Option<Stone>>| **at == Some(Some(side));
        let touched = self.0[..4].iter().rev().take_while(is_own).count()
            + self.0[5..].iter().take_while(is_own).count();
        TOUCH_WORTH[touched.min(4)]
    }
}
