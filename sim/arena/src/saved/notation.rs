//! Lists of cells, as people type them.

use boardbench_games::Cell;

use super::{Cause, GameError, error::printable};

/// Reads `h8i9g7`, in either case, with or without commas or spaces between the cells.
pub fn parse_cells(text: &str) -> Result<Vec<Cell>, GameError> {
    let mut cells = Vec::new();
    for mut word in text.split(|c: char| c == ',' || c.is_whitespace()) {
        while !word.is_empty() {
            let letters = word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len());
            let digits = word[letters..].bytes().take_while(u8::is_ascii_digit).count();
            let (name, rest) = word.split_at(letters + digits);
            cells.push(name.parse().map_err(|_| Cause::BadCell(printable(name)))?);
            word = rest;
        }
    }
    Ok(cells)
}
