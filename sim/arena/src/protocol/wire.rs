//! The lines and words that both ends use.

use std::io::{self, BufRead};

use boardbench_games::{
    Cell,
    gomoku::{Board, Rule},
};

/// The bytes of a line that are kept. No line of the protocol needs more.
const LINE_BYTES_MAX: usize = 1024;

/// The lines that are not blank, trimmed, whether they end in CR, LF or both.
pub(super) fn lines(input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    let mut bytes = input.bytes().peekable();
    let next = move || {
        bytes.peek()?;
        let mut line = Vec::new();
        for byte in bytes.by_ref() {
            match byte {
                Err(error) => return Some(Err(error)),
                Ok(b'\r' | b'\n') => break,
                Ok(byte) if line.len() < LINE_BYTES_MAX => line.push(byte),
                Ok(_) => {}
            }
        }
        Some(Ok(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned()))
    };
    std::iter::from_fn(next).filter(|line| !line.as_ref().is_ok_and(String::is_empty))
}

/// The first word in upper case, and the rest.
pub(super) fn keyword(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once([' ', '\t', ':']).unwrap_or((line, ""));
    (word.to_ascii_uppercase(), rest.trim())
}

/// Exactly `N` whole numbers with commas between them.
pub(super) fn numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let numbers: Option<Vec<_>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}

/// The protocol counts from 0.
pub(super) fn cell(board: &Board, [x, y]: [i64; 2]) -> Option<Cell> {
    let from_one = |n| i32::try_from(n).ok()?.checked_add(1);
    board.cell(from_one(x)?, from_one(y)?)
}

pub(super) fn point(cell: Cell) -> String {
    format!("{},{}", cell.x() - 1, cell.y() - 1)
}

/// The value of `INFO rule`.
pub(super) fn rule_bits(rule: Rule) -> i64 {
    match rule {
        Rule::Standard => 1,
        Rule::Renju => 4,
        _ => 0,
    }
}
