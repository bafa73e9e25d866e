//! Gomoku and Renju: five in a row wins.
//!
//! ```
//! use boardbench_games::gomoku::{Board, Classic, Engine, Stone};
//!
//! let mut board = Board::new(10).unwrap();
//! for name in ["c3", "d3", "e3", "f3"] {
//!     board.set(name.parse().unwrap(), Some(Stone::White));
//! }
//! let block = Classic.choose(&board, Stone::Black).unwrap();
//! assert_eq!(block.cell.to_string(), "b3");
//! ```

mod board;
mod budget;
mod engine;
mod foul;
mod rule;
mod shape;

pub use board::{Board, Stone};
pub use budget::Budget;
pub use engine::{AnyEngine, Casual, Choice, Classic, Engine, EngineKind, Random};
pub use rule::{Foul, Rule, Verdict};
