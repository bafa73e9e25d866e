//! Players. Any of them can be the robot's brain or the simulated human.

mod casual;
mod classic;
mod greedy;
mod lookahead;
mod random;
mod renju;
mod search;
mod turned;

use serde::{Deserialize, Serialize};

pub use casual::Casual;
pub use classic::Classic;
pub use greedy::Greedy;
pub use lookahead::Lookahead;
pub use random::Random;
pub use renju::Renju;
pub use search::{BrickMemory, Search};

use turned::Turned;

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
    /// Units of work, each about the cost of scoring one cell for one side. A search's node is 20.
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
    /// See [`Greedy`].
    Greedy,
    /// See [`Lookahead`].
    Lookahead,
    /// See [`Renju`].
    Renju,
    /// See [`Search`].
    Search,
}

impl EngineKind {
    /// Every engine.
    pub const ALL: &[Self] = &[
        Self::Classic,
        Self::Casual,
        Self::Random,
        Self::Greedy,
        Self::Lookahead,
        Self::Renju,
        Self::Search,
    ];

    /// The name that settings and flags use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Casual => "casual",
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Lookahead => "lookahead",
            Self::Renju => "renju",
            Self::Search => "search",
        }
    }
}

/// An engine chosen at run time, without an allocator.
#[derive(Debug, Clone)]
pub struct AnyEngine(Chosen);

#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "there is no allocator to box with")]
enum Chosen {
    Classic(Classic),
    Casual(Casual),
    Random(Random),
    Greedy(Greedy),
    Lookahead(Lookahead),
    Renju(Renju),
    Search(Search),
}

impl AnyEngine {
    /// The engine of this kind; `search` has the brick's memory. The same seed gives the same moves
    /// on any machine.
    pub fn new(kind: EngineKind, seed: u64) -> Self {
        Self(match kind {
            EngineKind::Classic => Chosen::Classic(Classic),
            EngineKind::Casual => Chosen::Casual(Casual::new(seed)),
            EngineKind::Random => Chosen::Random(Random::new(seed)),
            EngineKind::Greedy => Chosen::Greedy(Greedy),
            EngineKind::Lookahead => Chosen::Lookahead(Lookahead),
            EngineKind::Renju => Chosen::Renju(Renju::new()),
            EngineKind::Search => Chosen::Search(Search::brick()),
        })
    }

    /// The same for a simulated human, who breaks ties by the seed where a robot takes the first.
    pub fn human(kind: EngineKind, seed: u64) -> impl Engine + use<> {
        Turned::new(
            Self::new(kind, seed),
            seed,
            matches!(kind, EngineKind::Renju | EngineKind::Search),
        )
    }

    fn chosen(&mut self) -> &mut dyn Engine {
        match &mut self.0 {
            Chosen::Classic(engine) => engine,
            Chosen::Casual(engine) => engine,
            Chosen::Random(engine) => engine,
            Chosen::Greedy(engine) => engine,
            Chosen::Lookahead(engine) => engine,
            Chosen::Renju(engine) => engine,
            Chosen::Search(engine) => engine,
        }
    }
}

impl Engine for AnyEngine {
    fn choose(&mut self, board: &Board, side: Stone) -> Option<Choice> {
        self.chosen().choose(board, side)
    }

    fn choose_within(&mut self, board: &Board, side: Stone, budget: Budget) -> Option<Choice> {
        self.chosen().choose_within(board, side, budget)
    }
}

/// Adds to a list of the few with the lowest `rank`, in order. Of equals, the earlier stays ahead.
fn keep_best<T, R: Ord, const N: usize>(
    best: &mut heapless::Vec<T, N>,
    new: T,
    rank: impl Fn(&T) -> R,
) {
    let new_rank = rank(&new);
    let place = best.partition_point(|kept| rank(kept) <= new_rank);
    if place < N {
        best.truncate(N - 1);
        assert!(best.insert(place, new).is_ok(), "room was made");
    }
}

/// The legal cell nearest the centre, for when there is nothing to choose by.
fn opening_move(board: &Board, side: Stone) -> Option<Cell> {
    let centre = board.centre();
    board
        .legal_cells(side)
        .min_by_key(|cell| (cell.x() - centre.x()).pow(2) + (cell.y() - centre.y()).pow(2))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::gomoku::board::tests::board;

    #[test]
    fn every_engine_fills_a_board_with_legal_moves_and_then_stops() {
        for &kind in EngineKind::ALL {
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
