//! Every key of a scenario, described for editors and for the manual.
//!
//! Meanings are the comments on the types and [`Keys`] that load a scenario. Defaults and ranges
//! are asked of the loader itself.

mod form;
mod json;
mod keys;
mod markdown;
mod section;

pub(crate) use form::{Field, Form, of};
pub(crate) use keys::{Keys, keys};
pub(crate) use section::Section;

use crate::{Scenario, console, gantry, scenario};

impl Scenario {
    /// A JSON Schema (draft-07) of scenario files, and of the partial files that they extend.
    ///
    /// It knows each key and the form of its value. Ranges, and what depends on another key or
    /// file, are left to loading.
    ///
    /// ```
    /// let schema = boardbench_harness::Scenario::schema();
    /// let pitch = &schema["properties"]["hardware"]["properties"]["board"]["properties"]["pitch"];
    /// assert_eq!(pitch["default"], "16 mm");
    /// ```
    pub fn schema() -> serde_json::Value {
        json::schema(&sections())
    }

    /// The same keys as a page of Markdown.
    pub fn reference() -> String {
        markdown::page(&sections())
    }
}

fn sections() -> Vec<Section> {
    [scenario::sections(), gantry::sections(), console::sections()].into_iter().flatten().collect()
}
