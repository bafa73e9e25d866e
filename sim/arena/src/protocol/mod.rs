//! The Gomocup protocol: text lines between a manager and an engine.

mod client;
mod group;
mod misconduct;
mod process;
mod wire;

pub use client::OutsideEngine;
pub use misconduct::Misconduct;
pub use process::EngineCommand;
