use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{AnyEngine, Choice, Engine, random::generator};
use crate::{
    Cell,
    gomoku::{Board, Budget, Stone},
};

/// Shows an engine the board in one of its eight symmetries. That reorders the engine's ties,
/// whichever engine it is, and changes none of its scores.
pub(super) struct Turned {
    engine: AnyEngine,
    views: ChaCha8Rng,
    /// An engine that carries its thoughts from move to move keeps one view; the others get a new
    /// one for each move.
    kept: Option<[bool; 3]>,
}

impl Turned {
    pub(super) fn new(engine: AnyEngine, seed: u64, keeps_its_view: bool) -> Self {
        let mut views = generator(!seed);
        Self { engine, kept: keeps_its_view.then(|| views.random()), views }
    }

    fn ask(
        &mut self,
        board: &Board,
        choose: impl FnOnce(&mut AnyEngine, &Board) -> Option<Choice>,
    ) -> Option<Choice> {
        let [flip_x, flip_y, swap] = self.kept.unwrap_or_else(|| self.views.random());
        let flip = |on: bool, n: i32| if on { i32::from(board.size()) + 1 - n } else { n };
        let turn = |cell: Cell| {
            let (x, y) = (flip(flip_x, cell.x()), flip(flip_y, cell.y()));
            if swap { board.cell(y, x) } else { board.cell(x, y) }
        };
        let mut turned = board.clone();
        for cell in board.cells() {
            turned.set(turn(cell)?, board.get(cell));
        }
        let choice = choose(&mut self.engine, &turned)?;
        let cell = board.cells().find(|&cell| turn(cell) == Some(choice.cell))?;
        Some(Choice { cell, ..choice })
    }
}

impl Engine for Turned {
    fn choose(&mut self, board: &Board, side: Stone) -> Option<Choice> {
        self.ask(board, |engine, board| engine.choose(board, side))
    }

    fn choose_within(&mut self, board: &Board, side: Stone, budget: Budget) -> Option<Choice> {
        self.ask(board, |engine, board| engine.choose_within(board, side, budget))
    }
}
