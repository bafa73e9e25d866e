//! Decoding each SGF game as its `CA` says.
//!
//! This has to come before parsing. In Shift JIS, GBK and Big5, the second byte of a character can
//! be SGF's `]` or `\`.

use encoding_rs::{Encoding, UTF_8};

use super::{Cause, error::printable};

/// Decodes a game file. Text with no `CA` before it is UTF-8, and a byte-order mark outranks `CA`.
pub(super) fn decode(bytes: &[u8]) -> Result<String, Cause> {
    if Encoding::for_bom(bytes).is_some() {
        return Ok(boardbench_config::decode(bytes).into_owned());
    }
    let (mut text, mut label, mut decoded, mut game) = (String::new(), &b"UTF-8"[..], 0, None);
    for (at, byte) in bytes.iter().enumerate().filter(|(_, byte)| b"(];".contains(byte)) {
        let rest = bytes[at + 1..].trim_ascii_start();
        if *byte == b'(' && rest.starts_with(b";") {
            game = Some(at);
        } else if let Some((start, stated)) = game.and_then(|at| Some((at, charset(rest)?))) {
            // Names may come before `CA`, so the encoding applies from the start of its game.
            append(&mut text, &bytes[decoded..start], label)?;
            (label, decoded, game) = (stated, start, None);
        }
    }
    append(&mut text, &bytes[decoded..], label)?;
    Ok(boardbench_config::decode(text.as_bytes()).into_owned())
}

/// The value of the property at the start of `rest`, if that is `CA`.
fn charset(rest: &[u8]) -> Option<&[u8]> {
    const LABEL_BYTES_MAX: usize = 64;
    let (_, rest) =
        rest.split_at_checked(2).filter(|(name, _)| name.eq_ignore_ascii_case(b"CA"))?;
    let value = rest.trim_ascii_start().strip_prefix(b"[")?;
    let end = value.iter().take(LABEL_BYTES_MAX).position(|&byte| byte == b']')?;
    Some(value[..end].trim_ascii()).filter(|label| !label.is_empty())
}

fn append(text: &mut String, bytes: &[u8], label: &[u8]) -> Result<(), Cause> {
    let name = || printable(&String::from_utf8_lossy(label));
    // The label was legible as ASCII, so a claim of UTF-16 is out of date.
    let encoding = match Encoding::for_label_no_replacement(label) {
        Some(encoding) => encoding.output_encoding(),
        None if bytes.is_ascii() => UTF_8,
        None => return Err(Cause::UnknownEncoding(name())),
    };
    let (part, is_malformed) = encoding.decode_without_bom_handling(bytes);
    // Another encoding, wrongly applied, can swallow a `]`.
    if is_malformed && encoding != UTF_8 {
        return Err(Cause::WrongEncoding(name()));
    }
    // Bad UTF-8 only garbles a name, unless half of a character seems to escape the closing `]`.
    if part.contains("\u{fffd}\\]") && is_malformed {
        return Err(Cause::NoEncoding);
    }
    text.push_str(&part);
    Ok(())
}
