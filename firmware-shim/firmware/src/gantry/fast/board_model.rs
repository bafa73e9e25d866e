//! What the program knows of the board, and so what each cell should look like.

use boardbench_games::{
    Cell,
    gomoku::{Board, Stone},
};

use super::{
    cell_reader::Observation,
    grid::{Grid, Place},
};

pub(super) struct BoardModel {
    pub board: Board,
    pub robot: Stone,
    /// Where a ball may or may not have landed.
    pub pending_drop: Option<Cell>,
    /// Cells that read wrongly although the position is right, because they are dirty or their
    /// stone was removed.
    pub unreliable: Grid<bool>,
}

impl BoardModel {
    pub(super) fn new(board: Board, robot: Stone) -> Self {
        Self { board, robot, pending_drop: None, unreliable: Grid::default() }
    }

    /// What the sensor should see at a place, or `None` if it could be anything.
    pub(super) fn expected(&self, [x, y]: Place) -> Option<Observation> {
        let Some(cell) = self.board.cell(x, y) else { return Some(Observation::Empty) };
        Some(self.content(cell))
            .filter(|_| !self.unreliable[cell] && self.pending_drop != Some(cell))
    }

    pub(super) fn content(&self, cell: Cell) -> Observation {
        match self.board.get(cell) {
            None => Observation::Empty,
            Some(stone) if stone == self.robot => Observation::Robot,
            Some(_) => Observation::Human,
        }
    }

    /// Whether a reading fits the model, given that the human may have put a stone on any free
    /// cell.
    pub(super) fn allows(&self, place: Place, seen: Observation) -> bool {
        let is_cell = self.board.cell(place[0], place[1]).is_some();
        self.expected(place).is_none_or(|expected| {
            expected == seen
                || (is_cell && expected == Observation::Empty && seen == Observation::Human)
        })
    }
}
