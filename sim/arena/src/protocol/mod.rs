//! The Gomocup protocol: text lines between a manager and an engine.

mod client;
mod error;
mod inbox;
mod info;
mod limited_engine;
mod misconduct;
mod position;
mod process;
mod server;
mod wire;

pub use client::OutsideEngine;
pub use misconduct::{Misconduct, UnsupportedRow};
pub use process::EngineCommand;
pub use server::serve;
pub(crate) use wire::numbered_rule;
