//! Hardware models of boardbench's machines.
//!
//! A model knows nothing of firmware, games or scenarios. It is stepped a millisecond at a time,
//! answers the HAL's requests, and reports what physically happened.

pub mod gantry;
pub mod nxt;
mod random;
mod setting_error;

pub use random::Stream;
pub use setting_error::SettingError;
