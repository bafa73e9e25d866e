//! The `fast` program: it looks for the human's stone where that is likeliest, reads the board on
//! the move, and checks everything that it does.

mod axis;
mod board_model;
mod carriage;
mod cell_reader;
mod fault;
mod game;
mod grid;
mod homing;
mod localiser;
mod mark;
mod motor;
mod parking;
mod predictor;
mod recovery;
mod retries;
mod robot;
mod route;
mod settings;
mod survey;
mod tracker;
mod turn;
mod vane;

pub use game::play;
pub use settings::{Scan, Settings};
