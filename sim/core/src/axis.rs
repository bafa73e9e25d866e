//! The directions in which a carriage travels.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One of the two directions of travel.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    /// Along the rows.
    #[default]
    X,
    /// Along the columns, away from the human.
    Y,
}

impl Axis {
    /// Both axes, in the order in which `axis as usize` indexes them.
    pub const BOTH: [Self; 2] = [Self::X, Self::Y];
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
