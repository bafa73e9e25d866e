//! What can go wrong, in the words of the screen.

use core::fmt;

use boardbench_games::Cell;
use boardbench_hal::nxt::Error;

/// Why a piece of work was broken off.
#[derive(Debug, Clone, Copy)]
pub(super) enum Trouble {
    /// The brick refused a call.
    Brick(Error),
    /// This axis is powered, and does not turn.
    Stalled(char),
    /// This axis has gone a long way without meeting a pin.
    NoPins(char),
    /// Pins and encoder disagree by so much that the cell is in doubt.
    Slipped,
    /// They disagreed a little, after the position was last confirmed.
    Unconfirmed,
    /// A cell does not look as it should.
    Misfit(Cell),
    /// No position explains what the sensor sees.
    Lost,
    VaneStuck,
    /// A stroke gave no ball.
    NoBall,
    /// Nothing can be done, for this reason.
    Hopeless(&'static str),
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self::Brick(error)
    }
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Brick(_) => f.write_str("Brick error"),
            Self::Stalled(axis) => write!(f, "{axis} axis blocked"),
            Self::NoPins(axis) => write!(f, "No {axis} pins felt"),
            Self::Slipped | Self::Unconfirmed => f.write_str("Carriage slipped"),
            Self::Misfit(cell) => write!(f, "Cannot read {cell}"),
            Self::Lost => f.write_str("Lost my place"),
            Self::VaneStuck => f.write_str("Dropper stuck"),
            Self::NoBall => f.write_str("No ball comes"),
            Self::Hopeless(why) => f.write_str(why),
        }
    }
}
