//! The NXT brick: its ports, and the controllers that drive them.
//!
//! A machine that is built around a brick is a [`World`], and sees only the [`Ports`]. A
//! [`Controller`] drives those ports: the HAL with ROBOTC's regulator, or our model of LEGO's
//! firmware behind a serial line.
//!
//! This crate is internal to boardbench, and its API may change in any release.

mod checks;
mod firmware;
mod hal;
pub mod levels;
mod locator;
mod ports;
mod program;
mod robotc;
mod settings;
mod telegrams;
mod virtual_brick;

pub use checks::FirmwareCheck;
pub use firmware::Brick;
pub use hal::{
    Device, LineError, MotorEstimate, Runner, SimulatedBrick, on_host, with_sensor_check,
};
pub use locator::Locator;
pub use ports::{
    BareWorld, BrickEvent, Controller, END_SILENCE, Observation, Ports, Screen, TICK, Telemetry,
    Ultrasonic, World,
};
pub use program::{example_program, start_controller};
pub use robotc::{
    Globals, Patch, ProgramFrame, ProgramReplay, RobotC, TaskLine, Tracing, VmInspector,
    compile_error, include_folders, source_text,
};
pub use settings::BrickSettings;
pub use telegrams::{ClientController, LinkSettings, LinkedBrick, ScriptController};
pub use virtual_brick::{Follower, TickInput, VirtualBrick};
