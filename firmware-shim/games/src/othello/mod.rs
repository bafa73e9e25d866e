//! Othello. `a1` is at the top left, and Black moves first.
//!
//! A set of cells is a `u64`, with a byte for each row from the top and a bit for each column from
//! the left. [`bit`] and [`cells`] convert.
//!
//! ```
//! use boardbench_games::othello::{Engine, EngineKind, Game, Side, bit};
//!
//! let game = Game::START.play("d3".parse().unwrap()).unwrap();
//! assert_eq!(game.board().count(Side::Black), 4);
//! assert_eq!(game.to_move(), Some(Side::White));
//!
//! let reply = Engine::new(EngineKind::Weights, 1).choose(game).unwrap();
//! assert_ne!(game.moves() & bit(reply), 0);
//! ```

mod board;
mod engine;
mod game;

pub use board::{Board, Side, bit, cells};
pub use engine::{Engine, EngineKind};
pub use game::Game;
