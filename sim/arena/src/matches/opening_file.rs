//! Files of openings.

use std::{fs::File, io, path::Path};

use boardbench_config::ReadError;
use boardbench_games::{Cell, gomoku::Board};

use super::MatchError;
use crate::{limits, parse_cells, turns};

/// What is wrong with a file of openings, or with one of its lines.
#[derive(Debug, thiserror::Error)]
pub enum OpeningError {
    /// The file cannot be opened.
    #[error("{0}; expected random, none, two-offers or a file")]
    Open(io::Error),
    /// The file cannot be read, or is too large.
    #[error(transparent)]
    Read(ReadError),
    /// The file has only comments and blank lines.
    #[error("holds no opening")]
    Empty,
    /// A line is in neither notation.
    #[error("expected cells such as h8i9g7, or pairs of offsets from the centre such as 0,0, 1,-1")]
    Syntax,
    /// A move is off the board.
    #[error("move {number} is off the {size}x{size} board")]
    OffBoard {
        /// The move's number, from 1.
        number: usize,
        /// The board's size.
        size: u8,
    },
    /// A move is on an occupied cell.
    #[error("move {number}, {cell}, is on a stone")]
    Occupied {
        /// The move's number, from 1.
        number: usize,
        /// The cell that it plays.
        cell: Cell,
    },
    /// A move ends the game before the engines can play.
    #[error("move {number}, {cell}, ends the game")]
    EndsGame {
        /// The move's number, from 1.
        number: usize,
        /// The cell that it plays.
        cell: Cell,
    },
}

pub(super) fn read(path: &Path, board: &Board) -> Result<Vec<Vec<Cell>>, MatchError> {
    let error = |line, problem| MatchError::Openings { path: path.to_owned(), line, problem };
    let file = File::open(path).map_err(|cause| error(None, OpeningError::Open(cause)))?;
    let text = boardbench_config::read_text(file, limits::OPENING_FILE_BYTES)
        .map_err(|cause| error(None, OpeningError::Read(cause)))?;
    let mut openings = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim();
        if !line.is_empty() {
            openings.push(opening(line, board).map_err(|problem| error(Some(number), problem))?);
        }
    }
    if openings.is_empty() { Err(error(None, OpeningError::Empty)) } else { Ok(openings) }
}

fn opening(line: &str, board: &Board) -> Result<Vec<Cell>, OpeningError> {
    let moves =
        if line.starts_with(char::is_alphabetic) { cells(line) } else { offsets(line, board) };
    let moves = moves.filter(|moves| !moves.is_empty()).ok_or(OpeningError::Syntax)?;
    let (mut board, size) = (board.clone(), board.size());
    let played = (1..).zip(moves).zip(turns::sides()).map(|((number, (x, y)), side)| {
        let cell = board.cell(x, y).ok_or(OpeningError::OffBoard { number, size })?;
        if !board.is_free(cell) {
            Err(OpeningError::Occupied { number, cell })
        } else if board.play(cell, side).is_some() {
            Err(OpeningError::EndsGame { number, cell })
        } else {
            Ok(cell)
        }
    });
    played.collect()
}

fn cells(line: &str) -> Option<Vec<(i32, i32)>> {
    Some(parse_cells(line).ok()?.iter().map(|cell| (cell.x(), cell.y())).collect())
}

/// Piskvork's centre, on an even board, is the one of the four that is farthest from `a1`.
fn offsets(line: &str, board: &Board) -> Option<Vec<(i32, i32)>> {
    let centre = i32::from(board.size() / 2 + 1);
    let words = line.split([',', ' ', '\t']).filter(|word| !word.is_empty());
    let numbers = words.map(|word| Some(centre.saturating_add(word.parse().ok()?)));
    let numbers: Vec<_> = numbers.collect::<Option<_>>()?;
    let (pairs, odd_one) = numbers.as_chunks();
    odd_one.is_empty().then(|| pairs.iter().map(|&[x, y]| (x, y)).collect())
}
