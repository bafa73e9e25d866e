//! Finding where ROBOTC or NXC text gives a global or a macro its value.

use std::ops::Range;

use boardbench_config::{Piece, c_pieces};

/// Replaces comments with spaces and quoted text with underscores, keeping every byte offset.
pub(super) fn code_only(text: &str) -> String {
    let blanked = |(piece, text): (Piece, &str)| match piece {
        Piece::Code => text.to_owned(),
        Piece::LineComment | Piece::BlockComment => " ".repeat(text.len()),
        Piece::Quoted => "_".repeat(text.len()),
    };
    c_pieces(text).map(blanked).collect()
}

/// Finds the value in a name's `#define` or global declaration. If it has no value, returns an
/// empty span and the text that must precede a new one.
pub(super) fn initialiser(
    code: &str,
    is_name: impl Fn(&str) -> bool,
) -> Option<(Range<usize>, &'static str)> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let trimmed = |span: Range<usize>| {
        let start = span.end - code[span.clone()].trim_start().len();
        start..start + code[span].trim().len()
    };
    let (mut depth, mut at) = (0, 0);
    for piece in code.split_inclusive(|c| !is_word(c)) {
        let (start, word) = (at, piece.trim_end_matches(|c| !is_word(c)));
        let end = start + word.len();
        at += piece.len();
        if is_name(word) {
            let before = code[..start].rsplit('\n').next().unwrap_or_default().trim();
            let rest = &code[end..];
            match before.strip_prefix('#').map(str::trim) {
                Some("define") => {
                    let span = trimmed(end..end + rest.find('\n').unwrap_or(rest.len()));
                    return Some(if span.is_empty() { (end..end, " ") } else { (span, "") });
                }
                None if depth == 0 => {
                    let stop =
                        rest.find(|c| nest(&mut depth, c) == 0 && [',', ';'].contains(&c))?;
                    return Some(match rest[..stop].find('=') {
                        Some(sign) => (trimmed(end + sign + 1..end + stop), ""),
                        None => (end + stop..end + stop, " = "),
                    });
                }
                _ => {}
            }
        }
        for c in piece.chars() {
            nest(&mut depth, c);
        }
    }
    None
}

/// Updates the bracket depth for one character, and returns it.
fn nest(depth: &mut i32, c: char) -> i32 {
    *depth += i32::from("({".contains(c)) - i32::from(")}".contains(c));
    *depth
}
