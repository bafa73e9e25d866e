//! The HAL over a serial line, with neither `std` nor an allocator.
//!
//! With a [`Device`], firmware on a microcontroller or in another process runs a scenario in
//! lockstep with the simulator, which owns the clock.
//!
//! ```
//! use boardbench_hal::{Note, nxt::Error};
//! use boardbench_link::{Device, LineError, Rig};
//! use embedded_io::{Read, Write};
//!
//! fn serve<S: Read + Write>(serial: S) -> Result<(), LineError<S::Error>> {
//!     let mut device = Device::new(serial);
//!     loop {
//!         match device.accept()?.rig {
//!             Rig::Gantry => device.run_gantry(async |nxt| -> Result<(), Error> {
//!                 nxt.note(Note::GaveUp("not written yet")).await
//!             }),
//!             _ => device.fail("this is a gantry's firmware"),
//!         }
//!     }
//! }
//! ```
#![cfg_attr(not(test), no_std)]

mod device;

// What the simulator's end shares. The manual's description of the wire is promised; these are not.
#[doc(hidden)]
pub mod chip;
#[doc(hidden)]
pub mod frame;
#[doc(hidden)]
pub mod message;
#[doc(hidden)]
pub mod nxt;

pub use device::{Device, LineError, LinkedBrick, LinkedConsole};
pub use message::{Rig, Start};
