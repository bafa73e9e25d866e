//! Gomoku away from the gantry: engine matches, the Gomocup protocol and game files.

mod analysis;
mod protocol;
mod saved;

pub use analysis::Position;
pub use protocol::{EngineCommand, Misconduct, OutsideEngine};
pub use saved::{GameError, SavedGame, parse_cells};
