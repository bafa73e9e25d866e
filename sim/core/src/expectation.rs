//! The result of checking an expectation.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

/// The result of checking one expectation: what was expected, and what was found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    /// The expectation's key below `expect`. For a step of a script, it starts with `step.N.`.
    pub key: String,
    /// What the scenario asks for.
    pub wanted: String,
    /// The value that was found, or null if there was nothing to measure.
    pub measured: serde_json::Value,
    /// Whether the expectation passed.
    pub passed: bool,
    /// What was found, in words and with its unit.
    pub message: String,
}

impl Expectation {
    /// Creates a failed expectation, such as for a step or a scripted move that could not be
    /// carried out.
    pub fn unmet(key: String, wanted: String, why: String) -> Self {
        Self { key, wanted, measured: why.clone().into(), passed: false, message: why }
    }

    /// Says that what was found is a sum over the seeds.
    pub(crate) fn of_total(self) -> Self {
        Self { message: self.message + " in total", ..self }
    }
}

impl std::fmt::Display for Expectation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: expected {}, measured {}", self.key, self.wanted, self.message)
    }
}

/// Builds the result of a check from what was wanted and what was measured.
pub fn verdict(
    key: &str,
    wanted: impl Display,
    measured: impl Serialize,
    message: impl Display,
    passed: bool,
) -> Expectation {
    let measured = serde_json::json!(measured);
    Expectation {
        key: key.to_owned(),
        wanted: wanted.to_string(),
        measured,
        passed,
        message: message.to_string(),
    }
}

/// Joins items for a message, or says `none`.
pub fn list(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let texts: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if texts.is_empty() { "none".to_owned() } else { texts.join(separator) }
}
