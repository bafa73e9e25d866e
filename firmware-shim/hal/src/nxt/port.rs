//! The brick's ports and buttons.

use core::fmt;

use serde::{Deserialize, Serialize};

/// An output port.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[allow(missing_docs)]
pub enum MotorPort {
    A,
    B,
    C,
}

/// An input port.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[allow(missing_docs)]
pub enum SensorPort {
    S1,
    S2,
    S3,
    S4,
}

/// A button on the brick. The variants are in the order that the brick's own firmware numbers them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Button {
    /// The dark grey button.
    Exit,
    /// The right arrow.
    Right,
    /// The left arrow.
    Left,
    /// The orange button.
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
