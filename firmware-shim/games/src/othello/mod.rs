//! Othello. `a1` is at the top left, and Black moves first.
//!
//! ```
//! use boardbench_games::othello::{Game, Side};
//!
//! let game = Game::START.play("d3".parse().unwrap()).unwrap();
//! assert_eq!(game.board().count(Side::Black), 4);
//! assert_eq!(game.to_move(), Some(Side::White));
//! ```

mod board;
mod engine;
mod game;

pub use board::{Board, Side, bit, cells};
pub use engine::{Engine, EngineKind};
pub use game::Game;
