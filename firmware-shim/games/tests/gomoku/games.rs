//! Positions and whole games for the tests and benchmarks.

use boardbench_games::{
    Cell,
    gomoku::{AnyEngine, Board, Engine, EngineKind, Rule, Stone, Verdict},
};

/// The board after `moves` moves between two casual players, unless the game is over by then.
pub(crate) fn middle_game(size: u8, rule: Rule, moves: usize, seed: u64) -> Option<(Board, Stone)> {
    let mut board = Board::new(size).unwrap().with_rule(rule);
    let (mut player, mut side) = (AnyEngine::human(EngineKind::Casual, seed), Stone::Black);
    for _ in 0..moves {
        if board.play(player.choose(&board, side)?.cell, side).is_some() {
            return None;
        }
        side = side.other();
    }
    Some((board, side))
}

/// Plays to the end, and checks that every move is legal.
pub(crate) fn play_out(
    mut board: Board,
    mut side: Stone,
    mut choose: impl FnMut(&Board, Stone) -> Cell,
) -> Verdict {
    loop {
        let cell = choose(&board, side);
        assert!(board.is_legal(cell, side), "{side} played {cell} on {board:?}");
        if let Some(verdict) = board.play(cell, side) {
            return verdict;
        }
        side = side.other();
    }
}
