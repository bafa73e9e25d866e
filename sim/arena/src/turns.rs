//! Whose move it is, where the sides take turns from Black's first.

use boardbench_games::gomoku::Stone;

pub(crate) fn side_after(moves: usize) -> Stone {
    if moves.is_multiple_of(2) { Stone::Black } else { Stone::White }
}

/// The side of each move, without end.
pub(crate) fn sides() -> impl Iterator<Item = Stone> + Clone {
    (0..).map(side_after)
}
