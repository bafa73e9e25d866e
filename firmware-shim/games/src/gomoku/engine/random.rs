use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Choice, Engine};
use crate::{
    Cell,
    gomoku::{Board, Stone},
};

/// Plays any legal cell with equal probability. This is the worst case for a scan that predicts
/// moves.
#[derive(Debug, Clone)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// The same seed gives the same moves on any machine.
    pub fn new(seed: u64) -> Self {
        Self(seeded_rng(seed))
    }
}

impl Engine for Random {
    fn choose(&mut self, board: &Board, side: Stone) -> Option<Choice> {
        pick(&mut self.0, || board.legal_cells(side)).map(|cell| Choice { cell, work: 1 })
    }
}

pub(super) fn seeded_rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// Picks one of the cells uniformly at random.
pub(super) fn pick<I: Iterator<Item = Cell>>(
    rng: &mut ChaCha8Rng,
    cells: impl Fn() -> I,
) -> Option<Cell> {
    let count = cells().count() as u32;
    cells().nth(rng.random_range(0..count.max(1)) as usize)
}
