//! What firmware may tell the bench about its intentions.

use serde::{Deserialize, Serialize};

use crate::Cell;

/// An optional remark. It takes no time and moves nothing; the referee holds firmware to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Note<'a> {
    /// The next move is meant for this cell.
    Aim(Cell),
    /// Where the firmware believes its dropper is, in cells. Row 0 is in front of the board.
    At {
        /// The column.
        x: i16,
        /// The row.
        y: i16,
    },
    /// The game is over. The run ends once the machine is at rest.
    GameOver,
    /// The firmware cannot go on, and why.
    GaveUp(&'a str),
}
