use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Choice, Engine};
use crate::{
    Cell,
    gomoku::{Board, Stone},
};

/// Plays any legal cell, all equally likely: the worst case for a scan that guesses.
#[derive(Debug, Clone)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// The same seed gives the same moves on any machine.
    pub fn new(seed: u64) -> Self {
        Self(generator(seed))
    }
}

impl Engine for Random {
    fn choose(&mut self, board: &Board, side: Stone) -> Option<Choice> {
        pick(&mut self.0, || board.legal_cells(side)).map(|cell| Choice { cell, work: 1 })
    }
}

pub(super) fn generator(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// One of the cells, all equally likely.
pub(super) fn pick<I: Iterator<Item = Cell>>(
    random: &mut ChaCha8Rng,
    cells: impl Fn() -> I,
) -> Option<Cell> {
    let count = cells().count() as u32;
    cells().nth(random.random_range(0..count.max(1)) as usize)
}
