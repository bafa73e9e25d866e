//! The HAL over a serial line, with neither `std` nor an allocator.
//!
//! With a [`Device`], firmware on a microcontroller or in another process runs a scenario in
//! lockstep with the simulator, which owns the clock. A scenario names the controller as
//! `firmware.port` or `firmware.command`.
//!
//! ```
//! use boardbench_hal::nxt::{Drive, MotorPort};
//! use boardbench_link::{Device, LineError, Rig};
//! use embedded_io::{Read, Write};
//!
//! /// Plays each run that the simulator starts, for as long as the line lasts.
//! fn serve<S: Read + Write>(serial: S) -> LineError<S::Error> {
//!     let mut device = Device::new(serial);
//!     loop {
//!         match device.accept() {
//!             Ok(start) if start.rig == Rig::Gantry => device.run_gantry(async |nxt| {
//!                 nxt.show(0, "Hello").await?;
//!                 nxt.drive(MotorPort::B, Drive::power(50).counts(225)).await
//!             }),
//!             Ok(_) => device.fail("this is a gantry's firmware"),
//!             Err(error) => return error,
//!         }
//!     }
//! }
//! # struct Uart(&'static [u8], Vec<u8>);
//! # impl embedded_io::ErrorType for Uart { type Error = core::convert::Infallible; }
//! # impl Read for Uart {
//! #     fn read(&mut self, to: &mut [u8]) -> Result<usize, Self::Error> { self.0.read(to) }
//! # }
//! # impl Write for Uart {
//! #     fn write(&mut self, bytes: &[u8]) -> Result<usize, Self::Error> {
//! #         self.1.extend(bytes);
//! #         Ok(bytes.len())
//! #     }
//! #     fn flush(&mut self) -> Result<(), Self::Error> { Ok(()) }
//! # }
//! # // The frame that starts a gantry's run, and then the end of the line.
//! # let start = &[0x00, 0x02, 0x01, 0x01, 0x03, 0xac, 0x02, 0x05, 0x80, 0xb4, 0xca, 0x98, 0x00];
//! # let mut uart = Uart(start, Vec::new());
//! # assert_eq!(serve(&mut uart), LineError::Closed);
//! # assert!(uart.1.windows(5).any(|sent| sent == b"Hello"));
//! ```
#![cfg_attr(not(test), no_std)]

mod device;

// These modules are shared with the simulator's end. Only the wire format that the manual describes
// is stable.
pub mod chip;
pub mod frame;
pub mod message;

pub use device::{Device, LineError, LinkedBrick, LinkedConsole};
pub use message::{Rig, Start};
