//! What can be done to a machine from outside.

use std::{fmt, time::Duration};

use boardbench_hal::Cell;
use boardbench_rig::gantry;
use serde::{Deserialize, Serialize};

/// An act of a script, or of a person at the controls.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// Puts one of the human's stones on a free cell.
    Place(Cell),
    /// Takes a stone off the board.
    Remove(Cell),
    /// Presses a key and lets go after this long, or after the human's usual time.
    Press(Key, Option<Duration>),
    /// Fills the hopper.
    Refill,
    /// Starts a fault.
    Inject(Fault),
    /// Ends that fault.
    Clear(Fault),
    /// Ends every fault of this kind, such as `hopper-jam`.
    ClearAll(String),
}

/// Something to press.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Key {
    /// The touch sensor with which the human ends a move.
    Button,
    /// The brick's orange key.
    Enter,
    /// The brick's left arrow.
    Left,
    /// The brick's right arrow.
    Right,
    /// The brick's dark grey key.
    Exit,
}

/// A fault of any rig.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Fault {
    Gantry(gantry::Fault),
}

impl Fault {
    /// The name of its kind, such as `hopper-jam`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Gantry(fault) => fault.kind(),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
