//! The lines and words that both ends use.

use std::{
    io::{self, BufRead},
    time::Duration,
};

use boardbench_games::{
    Cell,
    gomoku::{Board, Rule},
};

use crate::limits;

/// The protocol's largest time, which stands for no limit.
pub(super) const UNLIMITED: Duration = Duration::from_millis(i32::MAX as u64);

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
                Ok(byte) if line.len() < limits::PROTOCOL_LINE_BYTES => line.push(byte),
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

/// Parses exactly `N` whole numbers separated by commas.
pub(super) fn numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let numbers: Option<Vec<_>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}

/// Converts the protocol's coordinates, which count from 0, to a cell on the board.
pub(super) fn cell(board: &Board, [x, y]: [i64; 2]) -> Option<Cell> {
    let from_one = |n| i32::try_from(n).ok()?.checked_add(1);
    board.cell(from_one(x)?, from_one(y)?)
}

pub(super) fn point(cell: Cell) -> String {
    format!("{},{}", cell.x() - 1, cell.y() - 1)
}

/// The value of `INFO rule`.
pub(super) fn rule_number(rule: Rule) -> u64 {
    match rule {
        Rule::Standard => 1,
        Rule::Renju => 4,
        _ => 0,
    }
}

/// The rule that a value of `INFO rule` stands for.
pub(crate) fn numbered_rule(number: u64) -> Result<Rule, RuleError> {
    match number {
        0 => Ok(Rule::Freestyle),
        1 => Ok(Rule::Standard),
        4 | 5 => Ok(Rule::Renju),
        16.. => Err(RuleError::Unknown),
        8.. => Err(RuleError::Caro),
        _ => Err(RuleError::Continuous),
    }
}

/// A value of `INFO rule` that our engines cannot play.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub(crate) enum RuleError {
    #[error("unknown rule; 0 is freestyle, 1 standard and 4 Renju")]
    Unknown,
    #[error("Caro is not supported")]
    Caro,
    #[error("continuous games are not supported")]
    Continuous,
}
