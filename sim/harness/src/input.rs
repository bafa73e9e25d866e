//! What can be done to a machine from outside.

use std::{fmt, time::Duration};

use boardbench_hal::Cell;
use boardbench_rig::{console, gantry};
use serde::{Deserialize, Serialize};

/// Between letting go of one key and pressing the next, so that firmware can tell them apart.
pub(crate) const PRESS_GAP: Duration = Duration::from_millis(100);

/// An act of a script, or of a person at the controls.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// Puts one of the human's stones on a free cell; on the console, steers there and presses SET.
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
    /// The brick's left arrow, or the joystick's.
    Left,
    /// The brick's right arrow, or the joystick's.
    Right,
    /// The brick's dark grey key.
    Exit,
    /// The joystick's UP.
    Up,
    /// The joystick's DOWN.
    Down,
    /// The joystick's SET.
    Set,
    /// The joystick's RESET.
    Reset,
}

/// A fault of any rig.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Fault {
    Gantry(gantry::Fault),
    Console(console::Fault),
}

impl Fault {
    /// The name of its kind, such as `hopper-jam`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Gantry(fault) => fault.kind(),
            Self::Console(fault) => fault.kind(),
        }
    }

    /// Its kind and its settings, as a scenario has them.
    pub(crate) fn table(&self) -> serde_json::Value {
        let mut tagged = match self {
            Self::Gantry(fault) => serde_json::json!(fault),
            Self::Console(fault) => serde_json::json!(fault),
        };
        let mut table = tagged[self.kind()].take();
        table["kind"] = self.kind().into();
        table
    }
}

impl Input {
    /// What [`Input::ClearAll`] comes to, among the active faults.
    pub(crate) fn clearing(
        kind: &str,
        active: impl Iterator<Item = Fault>,
    ) -> Result<Vec<Self>, String> {
        let inputs = Vec::from_iter(active.filter(|fault| fault.kind() == kind).map(Self::Clear));
        if inputs.is_empty() { Err(format!("no {kind} is active")) } else { Ok(inputs) }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
