//! Two ways to firmware of your own: one part of the built-in program, or a whole program.
//!
//! Both see only the HAL, and need neither `std` nor an allocator.
#![no_std]

mod outwards;
mod robot;

pub use outwards::Outwards;
pub use robot::play;

/// Runs the examples in boardbench's manual. Leave it out of a copy.
#[cfg(doctest)]
#[doc = include_str!("../manual.md")]
struct Manual;
