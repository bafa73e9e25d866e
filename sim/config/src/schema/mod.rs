//! Every key of a scenario, described for editors and for the manual.
//!
//! Descriptions come from the doc comments on the types and [`Keys`] that load a scenario. Defaults
//! and ranges come from the loader itself, so that they are stated only once.

mod form;
mod json;
mod keys;
mod markdown;
mod section;

pub use form::{Field, Form, of};
pub use keys::Keys;
pub use section::{Example, Section};

use crate::document::ScenarioError;

/// Loads a scenario's text, with one `KEY=VALUE` change if that is given.
type Load<'a> = &'a dyn Fn(&str, Option<&str>) -> Result<Example, ScenarioError>;

/// All the keys, with their defaults and ranges.
pub struct Reference(Vec<Section>);

impl Reference {
    /// Fills in the defaults and ranges, by loading each section's example.
    pub fn new(mut sections: Vec<Section>, load: Load<'_>) -> Self {
        for section in &mut sections {
            section.complete(load);
        }
        Self(sections)
    }

    /// The keys as a JSON Schema (draft-07).
    pub fn json_schema(&self) -> serde_json::Value {
        json::schema(&self.0)
    }

    /// The keys as a page of Markdown.
    pub fn markdown(&self) -> String {
        markdown::page(&self.0)
    }
}
