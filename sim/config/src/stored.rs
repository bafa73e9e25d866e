//! The version numbers in files that a release writes.

/// The version of this release, as it is written into files.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A file's format is not the one that this release reads.
#[derive(Debug, thiserror::Error)]
#[error(
    "it has format {found}, and this release reads format {ours}{}",
    if *found > u64::from(*ours) { "; get a newer one" } else { "" }
)]
pub struct FormatError {
    found: u64,
    ours: u32,
}

/// Checks that the format that was `found` is the one that this release reads.
pub fn check_format(found: u64, ours: u32) -> Result<(), FormatError> {
    if found == u64::from(ours) { Ok(()) } else { Err(FormatError { found, ours }) }
}

/// Checks the `format` field of a JSON object. It ignores the other fields, which a newer format
/// may have changed.
pub fn check_json_format(json: &[u8], ours: u32) -> Result<(), FormatError> {
    #[derive(serde::Deserialize)]
    struct Stamp {
        format: u64,
    }
    serde_json::from_slice(json).map_or(Ok(()), |Stamp { format }| check_format(format, ours))
}
