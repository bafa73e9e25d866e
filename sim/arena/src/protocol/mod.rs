//! The Gomocup protocol: text lines between a manager and an engine.

mod client;

mod inbox;
mod info;
mod misconduct;
mod position;
mod process;
mod server;
mod thinker;
mod wire;

pub use client::OutsideEngine;

pub use misconduct::Misconduct;
pub use process::EngineCommand;
pub use server::serve;
pub(crate) use wire::numbered_rule;
