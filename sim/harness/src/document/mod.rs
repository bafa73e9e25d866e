//! TOML files and `--set` flags, merged into one tree in which each value knows where it was
//! written.

mod deserialize;
mod error;
mod layers;
mod node;
mod origin;
mod parse;

pub use error::ScenarioError;
pub(crate) use layers::{Files, Layers};
pub(crate) use node::{Node, Value};
pub(crate) use parse::parse_override;
