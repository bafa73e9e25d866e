//! A running instance of a built-in engine.

use boardbench_games::gomoku::{
    AnyEngine, Board, Budget, Choice, Engine, EngineKind, Search, Slot, Stone,
};

use crate::{BuiltIn, built_in::Limit};

const MEMORY_BYTES_DEFAULT: usize = 2 << 20;

pub(crate) struct Brain(Box<dyn Engine>);

impl Brain {
    /// Creates an engine with no memory of earlier games.
    pub(crate) fn new(engine: &BuiltIn, seed: u64) -> Self {
        // The setting covers all of the engine's state, as the brick's 32 KB do.
        let bytes = engine.memory_bytes.unwrap_or(MEMORY_BYTES_DEFAULT);
        let slots = bytes.saturating_sub(size_of::<Search<[Slot; 0]>>()) / size_of::<Slot>();
        Self(match engine.kind {
            EngineKind::Search => Box::new(Search::new(vec![Slot::default(); slots])),
            kind => Box::new(AnyEngine::new(kind, seed)),
        })
    }

    /// Chooses a free cell, which is a foul only if every free cell is. If neither limit is given,
    /// the engine uses its default budget.
    pub(crate) fn choose(
        &mut self,
        board: &Board,
        side: Stone,
        limit: Option<Limit>,
        is_time_up: Option<&dyn Fn() -> bool>,
    ) -> Option<Choice> {
        let budget = limit.map(|limit| match limit {
            Limit::Nodes(nodes) => Budget::nodes(nodes),
            Limit::Work(units) => Budget::work(units),
        });
        let choice = match (budget, is_time_up) {
            (None, None) => self.0.choose(board, side),
            (Some(budget), None) => self.0.choose_within(board, side, budget),
            (budget, Some(is_time_up)) => {
                let budget = budget.unwrap_or(Budget::UNLIMITED).or_until(is_time_up);
                self.0.choose_within(board, side, budget)
            }
        };
        choice.or_else(|| board.free_cells().next().map(|cell| Choice { cell, work: 0 }))
    }
}
