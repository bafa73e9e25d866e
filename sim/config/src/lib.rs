//! Settings as people write them: layers of TOML in which each value knows where it was written,
//! the schema that describes their keys, and the reading of files.
//!
//! This crate is internal to boardbench, and its API may change in any release.

mod c_text;
mod document;
mod files;
pub mod limits;
mod schema;
mod setting_error;
pub mod stored;
mod used_files;

pub use c_text::{Piece, c_pieces};
pub use document::{FORMAT, Layers, Node, Origin, ScenarioError, Synonyms, Value, parse_override};
pub use files::{Files, ReadError, decode, read_bytes, read_text, relative_path};
pub use schema::{Example, Field, Form, Keys, Reference, Section, of};
pub use setting_error::SettingError;
pub use used_files::UsedFiles;
