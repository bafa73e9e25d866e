//! What the program knows of the board, and so what each cell should look like.

use boardbench_games::{
    Cell,
    gomoku::{Board, Stone},
};

use super::{
    eye::Sight,
    grid::{Grid, Place},
};

pub(super) struct Known {
    pub board: Board,
    pub robot: Stone,
    /// Where a ball may or may not have landed.
    pub falling: Option<Cell>,
    /// Cells that look wrong although the position is right: dirty, or robbed of their stone.
    pub odd: Grid<bool>,
}

impl Known {
    pub(super) fn new(board: Board, robot: Stone) -> Self {
        Self { board, robot, falling: None, odd: Grid::default() }
    }

    /// What the sensor should see at a place; none where anything could be.
    pub(super) fn expected(&self, [x, y]: Place) -> Option<Sight> {
        let Some(cell) = self.board.cell(x, y) else { return Some(Sight::Empty) };
        Some(self.content(cell)).filter(|_| !self.odd[cell] && self.falling != Some(cell))
    }

    pub(super) fn content(&self, cell: Cell) -> Sight {
        match self.board.get(cell) {
            None => Sight::Empty,
            Some(stone) if stone == self.robot => Sight::Robot,
            Some(_) => Sight::Human,
        }
    }

    /// The human may have put a stone on any free cell.
    pub(super) fn allows(&self, place: Place, sight: Sight) -> bool {
        let is_cell = self.board.cell(place[0], place[1]).is_some();
        self.expected(place).is_none_or(|expected| {
            expected == sight || (is_cell && expected == Sight::Empty && sight == Sight::Human)
        })
    }
}
