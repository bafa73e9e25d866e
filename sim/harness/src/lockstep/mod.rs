//! The simulator's end of the lockstep link, to firmware in another process or on a controller.

mod gantry;
mod peer;
mod pipes;
mod settings;

pub(crate) use gantry::run as run_gantry;
pub(crate) use peer::{Peer, Wire};
pub(crate) use pipes::Pipes;
pub(crate) use settings::Controller;
