//! Whose move it is, when the sides alternate and Black starts.

use boardbench_games::gomoku::Stone;

pub(crate) fn side_after(moves: usize) -> Stone {
    if moves.is_multiple_of(2) { Stone::Black } else { Stone::White }
}

/// Returns the side of each move, endlessly.
pub(crate) fn sides() -> impl Iterator<Item = Stone> + Clone {
    (0..).map(side_after)
}
