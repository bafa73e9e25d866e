//! An NXT at either end of a serial line: a simulated one for other software, or a real one for a
//! scenario's firmware.

mod port;
mod real_brick;
mod virtual_brick;

pub use port::Port;
pub use real_brick::{Latency, RealBrick};
pub use virtual_brick::{Follower, Happening, VirtualBrick};
