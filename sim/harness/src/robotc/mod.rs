//! ROBOTC programs as firmware: their part of a scenario, and running one on a bare brick.

mod bare;
mod firmware;
mod options;
mod power_down;
mod profile;

pub use bare::{BareEnd, BareResult, BareRun};
pub(crate) use firmware::RobotC;
pub use profile::FunctionProfile;
pub(crate) use profile::profile;
