//! Judging a position whose last move is not known.

use boardbench_games::{
    Cell,
    gomoku::{Board, Foul, Rule, Stone, Verdict},
};

use crate::GameError;

/// Each unbroken row of five or more.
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
    board.cells().flat_map(from).map(Vec::from_iter).filter(|row| row.len() >= 5)
}

/// Whether this row would win with no other stone on the board.
pub(super) fn wins(board: &Board, row: &[Cell], side: Stone) -> bool {
    let mut alone = board.clone();
    board.cells().filter(|cell| !row.contains(cell)).for_each(|cell| alone.set(cell, None));
    alone.winner() == Some(side)
}

/// Of the fouls, only an overline shows: two threes or fours may have been made one at a time.
pub(super) fn verdict(board: &Board, to_move: Stone) -> Result<Option<Verdict>, GameError> {
    let five = |side| long(board, side).find(|row| wins(board, row, side));
    let overlines = Vec::from_iter(
        long(board, Stone::Black).filter(|row| row.len() > 5 && board.rule() == Rule::Renju),
    );
    let unclear = |first: &str, one: &[Cell], second: &str, other: &[Cell]| {
        Err(GameError::new(format!(
            "{first} from {} and {second} from {}, so the winner depends on which came first",
            one[0], other[0]
        )))
    };
    Ok(match (five(Stone::Black), five(Stone::White)) {
        (Some(black), Some(white)) => {
            return unclear("Black has five in a row", &black, "White has five", &white);
        }
        (Some(black), None) => {
            // A move that makes a five wins, whatever else it makes.
            let made_both = |&cell: &Cell| {
                board.makes_five(cell, Stone::Black)
                    && overlines.iter().all(|row| row.contains(&cell))
            };
            if let Some(overline) = overlines.first().filter(|row| !row.iter().any(made_both)) {
                return unclear("Black has five in a row", &black, "an overline", overline);
            }
            Some(Verdict::Five(Stone::Black))
        }
        (None, Some(_)) => Some(Verdict::Five(Stone::White)),
        (None, None) if !overlines.is_empty() => Some(Verdict::Foul(Foul::Overline)),
        (None, None) => board.stalemate(to_move),
    })
}
