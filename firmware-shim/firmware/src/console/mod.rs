//! The Othello console's program. [`play`] runs it with the given [`Settings`].

mod frame;
mod human_turn;
mod joystick;
mod menu;
mod program;
mod refresh;
mod screens;
mod settings;

pub use menu::Mode;
pub use program::play;
pub use settings::{Refresh, Scan, Settings};
