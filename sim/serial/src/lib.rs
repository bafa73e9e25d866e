//! Talking to what is outside the simulation: serial ports, child processes, and controllers on the
//! lockstep link. All of it runs on the wall clock.
//!
//! This crate is internal to boardbench, and its API may change in any release.

mod executable;
mod handshake;
mod lockstep;
mod port;
mod process_group;
mod uart;
pub mod wall_clock;

pub use executable::{command_line, on_path};
pub use handshake::{BrickError, Latency, greet, stop_motors};
pub use lockstep::{ExternalController, LinkError, Peer, Pipes, Wire, relay_calls};
pub use port::{Port, PortError};
pub use process_group::ProcessGroup;
pub use uart::Uart;
