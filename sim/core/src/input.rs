//! What can be done to a machine from outside.

use std::{fmt, time::Duration};

use boardbench_hal::Cell;
use serde::{Deserialize, Serialize};

use crate::Fault;

/// The pause between releasing one key and pressing the next, so that firmware can tell the presses
/// apart.
pub const PRESS_GAP: Duration = Duration::from_millis(100);

/// An action by a script, or by a person at the controls.
#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    /// Puts one of the human's stones on a free cell, or steers a cursor there and plays it.
    Place(Cell),
    /// Takes a stone off the board.
    Remove(Cell),
    /// Presses a key and releases it after this long, or after the rig's default time.
    Press(Key, Option<Duration>),
    /// An action that only this rig has: its key in a step, and the value under that key.
    Action(&'static str, serde_json::Value),
    /// Starts a fault.
    Inject(Fault),
    /// Ends that fault.
    Clear(Fault),
    /// Ends every fault of this kind, such as `hopper-jam`.
    ClearAll(String),
}

/// A button or a key that the human can press.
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

/// Why an input cannot be carried out now.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// The run is already over.
    #[error("the run has ended")]
    RunEnded,
    /// The machine does not have this key.
    #[error("this machine has no key {0}")]
    NoKey(Key),
    /// The machine does not support this kind of fault.
    #[error("this machine cannot have the fault {0}")]
    NoFault(&'static str),
    /// There is no fault of this kind to clear.
    #[error("no {0} is active")]
    NotActive(String),
    /// The machine does not support the action.
    #[error("this machine has no such action")]
    NoAction,
    /// The rig has a reason of its own, such as a cell that is taken.
    #[error(transparent)]
    Rig(Box<dyn std::error::Error + Send + Sync>),
}

impl Input {
    /// Expands [`Input::ClearAll`] into an [`Input::Clear`] for each active fault of this kind.
    pub fn clearing(kind: &str, active: impl Iterator<Item = Fault>) -> Result<Vec<Self>, Refusal> {
        let inputs: Vec<_> = active.filter(|fault| fault.kind() == kind).map(Self::Clear).collect();
        if inputs.is_empty() { Err(Refusal::NotActive(kind.to_owned())) } else { Ok(inputs) }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
