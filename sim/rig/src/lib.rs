//! Hardware models of boardbench's machines.
//!
//! A model knows nothing of firmware, games or scenarios. It answers the HAL, and reports what
//! physically happened. The gantry is stepped a millisecond at a time, and the console from one
//! change of a pin to the next.
//!
//! This crate is internal to boardbench, and its API may change in any release. Only the types
//! that `boardbench-harness` re-exports are stable.

pub mod console;
pub mod gantry;
pub mod nxt;
mod preset;
mod random;
mod setting_error;

pub use preset::Preset;
pub use random::Stream;
pub use setting_error::SettingError;
