//! Two ways to firmware of your own: one part of the built-in firmware, or a whole program.
//!
//! Both see only the HAL, and need neither `std` nor an allocator.
#![no_std]

mod outwards;
mod robot;

pub use outwards::Outwards;
pub use robot::play;
