//! What input may not exceed. `docs/limits.md` states each for users.

use std::{ops::RangeInclusive, time::Duration};

/// Bytes in a game file.
pub(crate) const GAME_FILE_BYTES: u64 = 64 << 20;
/// Moves, passes and setup stones in one game.
pub(crate) const GAME_STEPS: usize = 10_000;
/// Bytes in a file of openings.
pub(crate) const OPENING_FILE_BYTES: u64 = 4 << 20;
/// An engine's time for one move.
pub(crate) const MOVE_TIME: Duration = Duration::from_secs(3600);
/// All the state of a `search` engine.
pub(crate) const SEARCH_BYTES: RangeInclusive<usize> = 32 << 10..=1 << 30;
/// The bytes that are kept of a line of the protocol. No command needs more.
pub(crate) const PROTOCOL_LINE_BYTES: usize = 1024;
