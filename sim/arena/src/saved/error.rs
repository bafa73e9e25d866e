//! What can be wrong with a game, in words.

use std::fmt;

use boardbench_games::gomoku::Board;

/// Why a game cannot be read or judged. It shows as one line, without the file's name.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct GameError(String);

impl GameError {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }

    pub(super) fn on_line(self, line: usize) -> Self {
        Self(format!("line {line}: {self}"))
    }

    pub(super) fn off_board(point: impl fmt::Display, size: u8) -> Self {
        Self(format!("{point} is off the {size}x{size} board"))
    }

    pub(crate) fn bad_size(size: impl fmt::Display) -> Self {
        let (min, max) = (Board::MIN_SIZE, Board::MAX_SIZE);
        Self(format!("the board must be square, of size {min} to {max}, and not `{size}`"))
    }

    pub(super) fn no_such_game(number: usize, games: usize) -> Self {
        Self(format!("there is no game {number}: they count from 1, and it has {games}"))
    }
}

/// Quotes a file's own words, shortened and made safe for a terminal.
pub(super) fn printable(text: &str) -> String {
    text.trim().chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
