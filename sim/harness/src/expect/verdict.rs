//! Putting a judgement into words.

use std::fmt::Display;

use serde::Serialize;

use crate::Expectation;

pub(super) fn verdict(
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

pub(super) fn list(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let texts: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if texts.is_empty() { "none".to_owned() } else { texts.join(separator) }
}
