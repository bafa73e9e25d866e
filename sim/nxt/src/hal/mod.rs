//! Running `async` firmware that calls the HAL, on the simulated clock.

mod backend;
mod call;
mod clock;
mod device;
mod remote;
mod runner;
mod sensor_guard;

pub use backend::{SimulatedBrick, on_host, with_sensor_check};
pub use device::Device;
pub use remote::{LineError, MotorEstimate};
pub use runner::Runner;
