//! An expectation that has been judged.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

/// Something that was expected, and what was found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    /// Its key below `expect`; for a step, after `step.N.`.
    pub key: String,
    /// What the scenario asks for.
    pub wanted: String,
    /// What was found; null if there was nothing to measure.
    pub measured: serde_json::Value,
    /// Whether it held.
    pub passed: bool,
    /// What was found, in words and with its unit.
    pub message: String,
}

impl Expectation {
    /// A step or a scripted move that could not be carried out.
    pub fn unmet(key: String, wanted: String, why: String) -> Self {
        Self { key, wanted, measured: why.clone().into(), passed: false, message: why }
    }
}

impl std::fmt::Display for Expectation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: expected {}, measured {}", self.key, self.wanted, self.message)
    }
}

/// Puts a judgement into words.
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
