//! The address of a run within the page.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// A path stays readable.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The link to a scenario, to which `&seed=N` may be added.
pub(super) fn scenario(name: &str) -> String {
    format!("#scenario={}", utf8_percent_encode(name, ESCAPED))
}
