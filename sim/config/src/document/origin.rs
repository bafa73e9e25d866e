//! Where a value was written.

use std::{ops::Range, path::PathBuf, sync::Arc};

use miette::NamedSource;

/// A file, or the text of a flag.
#[derive(Debug)]
pub struct Source {
    pub text: NamedSource<String>,
    /// What relative paths in it start from.
    pub folder: PathBuf,
    pub is_flag: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Origin {
    /// None for a default.
    pub source: Option<Arc<Source>>,
    /// The dotted key; items of a list count from 1.
    pub key: String,
    pub key_span: Range<usize>,
    pub value_span: Range<usize>,
}

impl Origin {
    pub fn child_key(&self, name: &str) -> String {
        if self.key.is_empty() { name.to_owned() } else { format!("{}.{name}", self.key) }
    }
}
