use boardbench_units::OutOfRange;

/// A setting that describes no machine that can be simulated.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{key}: {message}")]
pub struct SettingError {
    /// The dotted key, from the table that was checked.
    pub key: String,
    /// What is wrong with it.
    pub message: String,
}

impl SettingError {
    /// An error in the setting `key`.
    pub fn new(key: impl Into<String>, message: impl Into<String>) -> Self {
        Self { key: key.into(), message: message.into() }
    }

    /// For `map_err`: the same error, as seen from the table that holds `table`.
    pub fn under<E: Into<Self>>(table: &str) -> impl Fn(E) -> Self {
        move |error| {
            let Self { key, message } = error.into();
            Self { key: format!("{table}.{key}"), message }
        }
    }
}

impl From<OutOfRange> for SettingError {
    fn from(error: OutOfRange) -> Self {
        Self::new(error.key, error.to_string())
    }
}
