//! Limits on input. `docs/reference/limits.md` states each for users.

use std::{ops::RangeInclusive, time::Duration};

use boardbench_games::gomoku::Board;

/// The sides of the boards in matches, game files and served engines, which are all for five in a
/// row on a square board.
pub const BOARD_SIZES: RangeInclusive<u8> = Board::FIVE..=Board::MAX_SIZE;

/// An empty square board, if its side is one of [`BOARD_SIZES`].
pub(crate) fn square_board(size: u8) -> Option<Board> {
    Board::new(size).filter(|_| BOARD_SIZES.contains(&size))
}

/// The largest game file, in bytes.
pub(crate) const GAME_FILE_BYTES: u64 = 64 << 20;
/// The most moves, passes and setup stones in one game.
pub(crate) const GAME_STEPS: usize = 10_000;
/// The largest file of openings, in bytes.
pub(crate) const OPENING_FILE_BYTES: u64 = 4 << 20;
/// The longest time that an engine may be given for one move.
pub(crate) const MOVE_TIME: Duration = Duration::from_secs(3600);
/// The allowed size in bytes of all the state of a `search` engine.
pub(crate) const SEARCH_BYTES: RangeInclusive<usize> = 32 << 10..=1 << 30;
/// The bytes that are kept of a line of the protocol. No command needs more.
pub(crate) const PROTOCOL_LINE_BYTES: usize = 1024;
