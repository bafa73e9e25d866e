//! The `fast` program: it looks for the human's stone where that is likeliest, reads the board on
//! the move, and checks everything that it does.

mod axis;
mod bearings;
mod carriage;
mod eye;
mod game;
mod grid;
mod guess;
mod homing;
mod known;
mod mark;
mod motor;
mod parking;
mod patience;
mod recovery;
mod robot;
mod route;
mod settings;
mod survey;
mod track;
mod trouble;
mod turn;
mod vane;

pub use game::play;
pub use settings::{Scan, Settings};
