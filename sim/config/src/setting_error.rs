//! An error in one setting, before it is traced to the file that wrote it.

use boardbench_units::OutOfRange;

/// A setting has a value that cannot be simulated.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{key}: {message}")]
pub struct SettingError {
    /// The dotted key, relative to the table that was checked.
    pub key: String,
    /// What is wrong with it.
    pub message: String,
    pub(crate) range: Option<Box<OutOfRange>>,
}

impl SettingError {
    /// Creates an error in the setting `key`.
    pub fn new(key: impl Into<String>, message: impl Into<String>) -> Self {
        Self { key: key.into(), message: message.into(), range: None }
    }

    /// Returns a function for `map_err` that prefixes an error's key with `table`.
    pub fn under<E: Into<Self>>(table: &str) -> impl Fn(E) -> Self {
        move |error| {
            let error = error.into();
            Self { key: format!("{table}.{}", error.key), ..error }
        }
    }
}

impl From<OutOfRange> for SettingError {
    fn from(error: OutOfRange) -> Self {
        Self { key: error.key.into(), message: error.to_string(), range: Some(Box::new(error)) }
    }
}
