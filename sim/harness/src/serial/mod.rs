//! An NXT at either end of a serial line: a simulated one for other software, or a real one for a
//! scenario's firmware.

mod greeting;
mod port;
mod real_brick;
mod uart;
mod virtual_brick;

pub use greeting::Latency;
pub use port::Port;
pub use real_brick::{Driven, RealBrick};
pub use uart::Uart;
pub use virtual_brick::{Follower, Happening, VirtualBrick};
