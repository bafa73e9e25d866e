//! The version numbers in files that a release writes.

/// The release, as a file names it.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A file has another format than the one that this release reads.
#[derive(Debug, thiserror::Error)]
#[error(
    "it has format {found}, and this release reads format {ours}{}",
    if *found > u64::from(*ours) { "; get a newer one" } else { "" }
)]
pub struct FormatError {
    found: u64,
    ours: u32,
}

/// Refuses any format but ours.
pub fn check_format(found: u64, ours: u32) -> Result<(), FormatError> {
    if found == u64::from(ours) { Ok(()) } else { Err(FormatError { found, ours }) }
}

/// Checks only the `format` of a JSON object, since a newer one's other fields may be anything.
pub fn check_json_format(json: &[u8], ours: u32) -> Result<(), FormatError> {
    #[derive(serde::Deserialize)]
    struct Stamp {
        format: u64,
    }
    serde_json::from_slice(json).map_or(Ok(()), |Stamp { format }| check_format(format, ours))
}
