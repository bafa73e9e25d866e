//! Players. Any of them can be the robot's brain or the simulated human.

mod casual;
mod classic;
mod random;

use serde::{Deserialize, Serialize};

pub use casual::Casual;
pub use classic::Classic;
pub use random::Random;

use super::{Board, Budget, Stone};
use crate::Cell;

/// Something that picks moves.
pub trait Engine {
    /// A legal cell for `side` to play, or `None` if there is none.
    fn choose(&mut self, board: &Board, side: Stone) -> Option<Choice>;

    /// The same, with `budget` in place of the engine's own. One that does not search ignores it.
    fn choose_within(&mut self, board: &Board, side: Stone, budget: Budget) -> Option<Choice> {
        let _ = budget;
        self.choose(board, side)
    }
}

/// A move, and what it cost to find.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    /// Where to play.
    pub cell: Cell,
    /// Units of work, each about the cost of scoring one cell for one side.
    pub work: u32,
}

/// The engines that a setting can name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EngineKind {
    /// See [`Classic`].
    Classic,
    /// See [`Casual`].
    Casual,
    /// See [`Random`].
    Random,
}

impl EngineKind {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Classic, Self::Casual, Self::Random];

    /// The name that settings and flags use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Casual => "casual",
            Self::Random => "random",
        }
    }
}

/// An engine chosen at run time, without an allocator.
#[derive(Debug, Clone)]
pub struct AnyEngine(Chosen);

#[derive(Debug, Clone)]
enum Chosen {
    Classic(Classic),
    Casual(Casual),
    Random(Random),
}

impl AnyEngine {
    /// The engine of this kind. The same seed gives the same moves on any machine.
    pub fn new(kind: EngineKind, seed: u64) -> Self {
        Self(match kind {
            EngineKind::Classic => Chosen::Classic(Classic),
            EngineKind::Casual => Chosen::Casual(Casual::new(seed)),
            EngineKind::Random => Chosen::Random(Random::new(seed)),
        })
    }

    /// The same for a simulated human, who breaks ties by the seed where a robot takes the first.
    pub fn human(kind: EngineKind, seed: u64) -> impl Engine + use<> {
        Turned { engine: Self::new(kind, seed), views: random::generator(!seed) }
    }
}

impl Engine for AnyEngine {
    fn choose(&mut self, board: &Board, side: Stone) -> Option<Choice> {
        match &mut self.0 {
            Chosen::Classic(engine) => engine.choose(board, side),
            Chosen::Casual(engine) => engine.choose(board, side),
            Chosen::Random(engine) => engine.choose(board, side),
        }
    }
}

/// Shows an engine the board in one of its eight symmetries, drawn anew for each move. That
/// reorders the engine's ties, whichever engine it is, and changes none of its scores.
struct Turned {
    engine: AnyEngine,
    views: rand_chacha::ChaCha8Rng,
}

impl Engine for Turned {
    fn choose(&mut self, board: &Board, side: Stone) -> Option<Choice> {
        let [flip_x, flip_y, swap] = rand::RngExt::random::<[bool; 3]>(&mut self.views);
        let flip = |on: bool, n: i32| if on { i32::from(board.size()) + 1 - n } else { n };
        let turn = |cell: Cell| {
            let (x, y) = (flip(flip_x, cell.x()), flip(flip_y, cell.y()));
            if swap { board.cell(y, x) } else { board.cell(x, y) }
        };
        let mut turned = board.clone();
        for cell in board.cells() {
            turned.set(turn(cell)?, board.get(cell));
        }
        let choice = self.engine.choose(&turned, side)?;
        let cell = board.cells().find(|&cell| turn(cell) == Some(choice.cell))?;
        Some(Choice { cell, ..choice })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::gomoku::board::tests::board;

    #[test]
    fn every_engine_fills_a_board_with_legal_moves_and_then_stops() {
        for kind in [EngineKind::Classic, EngineKind::Casual, EngineKind::Random] {
            let (mut board, mut side) = (Board::new(7).unwrap(), Stone::Black);
            let mut engine = AnyEngine::human(kind, 1);
            while let Some(choice) = engine.choose(&board, side) {
                assert!(board.is_free(choice.cell), "{kind:?} chose {}", choice.cell);
                board.set(choice.cell, Some(side));
                side = side.other();
            }
            assert!(board.is_full(), "{kind:?}");
        }
    }

    #[test]
    fn a_humans_seed_breaks_ties_and_nothing_else() {
        let board = board("d5 e5 f5", "a1");
        let replies: BTreeSet<_> = (0..20)
            .map(|seed| AnyEngine::human(EngineKind::Classic, seed).choose(&board, Stone::White))
            .map(|choice| choice.unwrap().cell.to_string())
            .collect();
        assert_eq!(Vec::from_iter(replies), ["c5", "g5"]);
    }
}
