//! Reading back files that a release wrote. An error leaves out the file's name.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

/// The release, as a file names it.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe states no length.
    if file.metadata()?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit
    {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// UTF-8, or what a byte-order mark says.
pub(crate) fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub(crate) fn check_format(found: u64, ours: u32) -> Result<(), String> {
    let advice = if found > ours.into() { "; get a newer one" } else { "" };
    match found == u64::from(ours) {
        true => Ok(()),
        false => {
            Err(format!("it has format {found}, and this release reads format {ours}{advice}"))
        }
    }
}

/// Checks the `format` of a JSON object alone, since a newer one's other fields may be anything.
pub(crate) fn check_json_format(json: &[u8], ours: u32) -> Result<(), String> {
    #[derive(serde::Deserialize)]
    struct Stamp {
        format: u64,
    }
    serde_json::from_slice(json).map_or(Ok(()), |Stamp { format }| check_format(format, ours))
}
