//! Where a value was written.

use std::{ops::Range, path::PathBuf, sync::Arc};

use miette::NamedSource;

/// A file, or the text of a flag.
#[derive(Debug)]
pub struct Source {
    /// The name and the content of the file or flag.
    pub text: NamedSource<String>,
    /// The folder that its relative paths start from.
    pub folder: PathBuf,
    /// Whether it is a command-line flag.
    pub is_flag: bool,
}

/// The place where a value was written.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    /// The file or flag, or none for a default value.
    pub source: Option<Arc<Source>>,
    /// The dotted key; items of a list count from 1.
    pub key: String,
    /// The bytes of the source that hold the key.
    pub key_span: Range<usize>,
    /// The bytes of the source that hold the value.
    pub value_span: Range<usize>,
}

impl Origin {
    /// The dotted key of this table's entry `name`.
    pub(crate) fn child_key(&self, name: &str) -> String {
        if self.key.is_empty() { name.to_owned() } else { format!("{}.{name}", self.key) }
    }
}
