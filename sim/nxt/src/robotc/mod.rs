//! ROBOTC programs as firmware: their part of a scenario, and looking into a run.

mod firmware;
mod inspector;
mod options;
mod power_down;
mod profile;
mod quote;
mod sampler;
mod tracing;

pub use firmware::RobotC;
pub use inspector::VmInspector;
pub use options::{Patch, compile_error, include_folders, source_text};
use profile::profile;
pub(crate) use quote::quote;
pub use sampler::{Globals, ProgramFrame, ProgramReplay, TaskLine};
pub use tracing::Tracing;
