//! TOML files and `--set` flags, merged into one tree in which each value knows where it was
//! written.

mod deserialize;
mod error;
mod layers;
mod node;
mod origin;
mod parse;

pub use error::ScenarioError;
pub use layers::{FORMAT, Layers, Synonyms};
pub use node::{Node, Value};
pub use origin::Origin;
pub use parse::parse_override;
