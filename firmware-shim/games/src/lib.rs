//! Board-game rules and engines that need neither `std` nor an allocator.
#![cfg_attr(not(test), no_std)]

pub mod gomoku;
pub mod othello;

pub use boardbench_hal::Cell;
