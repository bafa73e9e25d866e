//! Gomoku away from the gantry: engine matches, the Gomocup protocol and game files.

mod protocol;

pub use protocol::{EngineCommand, Misconduct, OutsideEngine};
