//! ROBOTC programs as firmware: their part of a scenario, and running one on a bare brick.

mod bare;
mod firmware;
mod inspector;
mod options;
mod power_down;
mod profile;
mod sampler;

pub use bare::{BareEnd, BareResult, BareRun};
pub use firmware::RobotC;
pub use inspector::VmInspector;
pub use options::compile_error;
use profile::profile;
pub use sampler::{Globals, ProgramFrame, TaskLine};
