//! Judging a position whose last move is not known.

use boardbench_games::{
    Cell,
    gomoku::{Board, Foul, Rule, Stone, Verdict},
};

use crate::{GameError, saved::Cause};

/// Returns each unbroken row of five or more of this side's stones.
pub(super) fn long(board: &Board, side: Stone) -> impl Iterator<Item = Vec<Cell>> {
    let own = move |x, y| board.cell(x, y).filter(|&cell| board.get(cell) == Some(side));
    let from = move |cell: Cell| {
        [(1, 0), (0, 1), (1, 1), (1, -1)]
            .into_iter()
            .filter(move |(dx, dy)| own(cell.x() - dx, cell.y() - dy).is_none())
            .map(move |(dx, dy)| {
                (0..).map_while(move |n| own(cell.x() + n * dx, cell.y() + n * dy))
            })
    };
    board.cells().flat_map(from).map(|row| row.collect::<Vec<_>>()).filter(|row| row.len() >= 5)
}

/// Whether this row would win with no other stone on the board.
pub(super) fn wins(board: &Board, row: &[Cell], side: Stone) -> bool {
    let mut alone = board.clone();
    for cell in board.cells().filter(|cell| !row.contains(cell)) {
        alone.set(cell, None);
    }
    alone.winner() == Some(side)
}

/// Judges a position from its stones alone. The only foul that can be detected is an overline,
/// since two threes or fours may have been made one at a time.
pub(super) fn verdict(board: &Board, to_move: Stone) -> Result<Option<Verdict>, GameError> {
    let five = |side| long(board, side).find(|row| wins(board, row, side));
    let overlines: Vec<_> = long(board, Stone::Black)
        .filter(|row| row.len() > 5 && board.rule() == Rule::Renju)
        .collect();

    Ok(match (five(Stone::Black), five(Stone::White)) {
        (Some(black), Some(white)) => {
            return Err(Cause::TwoFives { black: black[0], white: white[0] }.into());
        }
        (Some(black), None) => {
            // A move that makes a five wins, whatever else it makes.
            let made_both = |&cell: &Cell| {
                board.makes_five(cell, Stone::Black)
                    && overlines.iter().all(|row| row.contains(&cell))
            };
            if let Some(overline) = overlines.first().filter(|row| !row.iter().any(made_both)) {
                return Err(Cause::FiveAndOverline { five: black[0], overline: overline[0] }.into());
            }
            Some(Verdict::Five(Stone::Black))
        }
        (None, Some(_)) => Some(Verdict::Five(Stone::White)),
        (None, None) if !overlines.is_empty() => Some(Verdict::Foul(Foul::Overline)),
        (None, None) => board.stalemate(to_move),
    })
}
