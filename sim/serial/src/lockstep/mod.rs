//! The simulator's end of the lockstep link, to firmware in another process or on a controller.

mod calls;
mod error;
mod output;
mod peer;
mod pipes;
mod shared_port;

pub use calls::relay_calls;
pub use error::LinkError;
pub use peer::{Peer, Wire};
pub use pipes::Pipes;
pub(crate) use shared_port::SharedPort;
