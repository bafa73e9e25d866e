//! The faults that can occur, and their messages on the screen.

use core::fmt;

use boardbench_games::Cell;
use boardbench_hal::nxt::Error;

/// Why an operation was interrupted.
#[derive(Debug, Clone, Copy)]
pub(super) enum Fault {
    /// The brick refused a call.
    Brick(Error),
    /// This axis is powered, and does not turn.
    Stalled(char),
    /// This axis has gone a long way without meeting a pin.
    NoPins(char),
    /// Pins and encoder disagree by so much that the cell is in doubt.
    Slipped,
    /// Pins and encoder disagreed slightly after the position was last confirmed.
    Unconfirmed,
    /// A cell does not look as it should.
    Mismatch(Cell),
    /// No position explains what the sensor sees.
    Lost,
    VaneStuck,
    /// A stroke gave no ball.
    NoBall,
    /// The program cannot recover, for the given reason.
    Fatal(&'static str),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Brick(error)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Brick(_) => f.write_str("Brick error"),
            Self::Stalled(axis) => write!(f, "{axis} axis blocked"),
            Self::NoPins(axis) => write!(f, "No {axis} pins felt"),
            Self::Slipped | Self::Unconfirmed => f.write_str("Carriage slipped"),
            Self::Mismatch(cell) => write!(f, "Cannot read {cell}"),
            Self::Lost => f.write_str("Lost my place"),
            Self::VaneStuck => f.write_str("Dropper stuck"),
            Self::NoBall => f.write_str("No ball comes"),
            Self::Fatal(reason) => f.write_str(reason),
        }
    }
}
