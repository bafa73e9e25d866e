//! The brick's sockets and keys.

use core::fmt;

use serde::{Deserialize, Serialize};

/// An output socket.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[allow(missing_docs)]
pub enum MotorPort {
    A,
    B,
    C,
}

/// An input socket.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[allow(missing_docs)]
pub enum SensorPort {
    S1,
    S2,
    S3,
    S4,
}

/// A key on the brick, in the order of its number in the brick's own firmware.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Button {
    /// The dark grey one.
    Exit,
    /// The right arrow.
    Right,
    /// The left arrow.
    Left,
    /// The orange one.
    Enter,
}

impl MotorPort {
    /// A, B and C; `port as usize` indexes this.
    pub const ALL: [Self; 3] = [Self::A, Self::B, Self::C];
}

impl SensorPort {
    /// S1 to S4; `port as usize` indexes this.
    pub const ALL: [Self; 4] = [Self::S1, Self::S2, Self::S3, Self::S4];
}

impl fmt::Display for MotorPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl fmt::Display for SensorPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
