//! What the matrix should show.

use core::ops::BitOr;

use boardbench_games::othello::{Board, Side};

/// One bit for each LED of each colour, in the same layout as a board.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Frame {
    pub red: u64,
    pub green: u64,
}

impl Frame {
    /// Red plays Othello's Black.
    pub(super) fn coloured(side: Side, dots: u64) -> Self {
        match side {
            Side::Black => Self { red: dots, green: 0 },
            Side::White => Self { red: 0, green: dots },
        }
    }

    pub(super) fn orange(dots: u64) -> Self {
        Self { red: dots, green: dots }
    }

    pub(super) fn of(board: Board) -> Self {
        Self { red: board.discs(Side::Black), green: board.discs(Side::White) }
    }
}

impl BitOr for Frame {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { red: self.red | other.red, green: self.green | other.green }
    }
}
