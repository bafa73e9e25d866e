//! The programs that run boardbench's machines. They see only the HAL, and need neither `std`
//! nor an allocator.
#![cfg_attr(not(test), no_std)]

pub mod console;
pub mod gantry;
