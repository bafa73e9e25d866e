//! What firmware may tell the simulator about its intentions.

use serde::{Deserialize, Serialize};

use crate::Cell;

/// An optional message to the referee, which checks it against what really happens. A note takes no
/// time and moves nothing.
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
    /// The firmware cannot continue, for the given reason.
    GaveUp(&'a str),
}
