//! Reading a position from a picture that also has a cursor and flashing hints in it.

use boardbench_games::othello::{Board, Game, Side, cells};
use boardbench_hal::Cell;

use crate::{Disc, Dots};

/// How many moves may be made between two readable pictures.
const MOVES_AT_ONCE: usize = 4;

pub(super) fn disc(side: Side) -> Disc {
    match side {
        Side::Black => Disc::Red,
        Side::White => Disc::Green,
    }
}

pub(super) fn dots_of(board: Board) -> Dots {
    Dots { red: board.discs(Side::Black), green: board.discs(Side::White), unknown: 0 }
}

/// The dots that have this side's colour and no other.
pub(super) fn only(dots: Dots, side: Side) -> u64 {
    (dots.red ^ dots.green) & if side == Side::Black { dots.red } else { dots.green }
}

/// A picture as a position.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Reading {
    /// The moves that lead to it.
    pub moves: Vec<Cell>,
    /// None while it is hidden, or looks like a disc or a hint.
    pub cursor: Option<Cell>,
}

/// The fewest legal moves after which the game looks like this.
pub(super) fn read(game: Game, dots: Dots) -> Option<Reading> {
    (0..=MOVES_AT_ONCE).find_map(|depth| search(game, dots, depth))
}

fn search(game: Game, dots: Dots, depth: usize) -> Option<Reading> {
    if depth == 0 {
        return Some(Reading { moves: Vec::new(), cursor: cells(cursor(game, dots)?).next() });
    }
    cells(game.moves() & (dots.red | dots.green)).find_map(|cell| {
        let mut reading = search(game.play(cell)?, dots, depth - 1)?;
        reading.moves.insert(0, cell);
        Some(reading)
    })
}

/// The cursor's bit, or 0; None if the picture is not of this position.
fn cursor(game: Game, dots: Dots) -> Option<u64> {
    let (board, orange) = (dots_of(game.board()), dots.red & dots.green);
    let own = game.to_move().map_or(0, |side| only(dots, side) & game.board().empty());
    let odd = (dots.red ^ board.red | dots.green ^ board.green) & !(own & game.moves());
    (odd.count_ones() <= 1 && odd & !(orange | own) == 0).then_some(odd)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reading(middle: [&str; 4]) -> Option<(String, Option<String>)> {
        let dots = format!("{0}{0}{1}\n{0}{0}", "........\n", middle.join("\n")).parse().unwrap();
        let reading = read(Game::START, dots)?;
        let moves = String::from_iter(reading.moves.iter().map(Cell::to_string));
        Some((moves, reading.cursor.map(|cell| cell.to_string())))
    }

    #[test]
    fn hints_and_a_cursor_are_no_move() {
        let hints = reading(["...R....", "..RGR...", "...RGR..", "....R..."]);
        assert_eq!(hints, Some((String::new(), None)));
        let on_the_only_flip = reading(["...R....", "...OR...", "...RG...", "........"]);
        assert_eq!(on_the_only_flip, Some((String::new(), Some("d4".into()))));
        let in_its_own_colour = reading(["R.......", "...GR...", "...RG...", "........"]);
        assert_eq!(in_its_own_colour, Some((String::new(), Some("a3".into()))));
    }

    #[test]
    fn two_quick_moves_are_both_found() {
        let two = reading(["..GR....", "...GR...", "...RG...", "........"]);
        assert_eq!(two, Some(("d3c3".into(), None)));
    }

    #[test]
    fn a_wrong_colour_or_a_second_cursor_is_not_a_position() {
        assert_eq!(reading(["........", "...RR...", "...RG...", "........"]), None);
        assert_eq!(reading(["O......O", "...GR...", "...RG...", "........"]), None);
    }
}
