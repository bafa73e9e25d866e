//! The programs that run boardbench's machines. They see only the HAL, and need neither `std`
//! nor an allocator.
//!
//! | program | entry point | parts that can be your own |
//! |---|---|---|
//! | the gantry's `classic` | [`gantry::play`] | the [`ScanOrder`](gantry::ScanOrder) and the [`Engine`] |
//! | the gantry's `fast` | [`gantry::fast::play`] | the [`Engine`] |
//! | the console's | [`console::play`] | |
//!
//! Each has its `Settings`, whose fields are the keys of `firmware.set` in a scenario. More may be
//! added, so start from the defaults:
//!
//! ```
//! use boardbench_firmware::gantry::Settings;
//!
//! let mut settings = Settings::default();
//! settings.move_poll = "250 ms".parse()?;
//! assert_eq!(settings.check(), Ok(()));
//! settings.x_power = 120;
//! assert_eq!(settings.check().unwrap_err().key, "x_power");
//! # Ok::<(), boardbench_units::UnitError>(())
//! ```
//!
//! [`Engine`]: boardbench_games::gomoku::Engine
#![cfg_attr(not(test), no_std)]

pub mod console;
pub mod gantry;
