//! Text from other people's files.

use std::io::{self, Read};

/// UTF-8, or UTF-16 with a byte-order mark. Whatever its lines ended in, they now end in `\n`.
pub(crate) fn read(file: impl Read, bytes_max: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    if file.take(bytes_max + 1).read_to_end(&mut bytes)? as u64 > bytes_max {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", bytes_max >> 20)));
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
    drop(bytes);
    Ok(text.replace('\r', "\n"))
}

/// A file's own words, short and safe for a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.trim().chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
