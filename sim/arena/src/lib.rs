//! Gomoku away from the gantry: engine matches, the Gomocup protocol and game files.
//!
//! This crate is internal to boardbench: its API may change in any release.

mod analysis;
mod brain;
mod built_in;
mod limits;
mod matches;
mod protocol;
mod saved;
mod shapes;
mod turns;

pub use analysis::Position;
pub use built_in::{BuiltIn, MoveTimeError, PlayerError, SettingError, parse_move_time};
pub use limits::BOARD_SIZES;
pub use matches::{
    Ending, Game, Incident, Match, MatchError, MatchReport, Offers, OpeningError, Openings, Player,
    PlayerReport, Side, Tally,
};
pub use protocol::{EngineCommand, Misconduct, OutsideEngine, UnsupportedRow, serve};
pub use saved::{GameError, SavedGame, parse_cells};
