//! Reading a position from a picture that also has a cursor and flashing hints in it.

use boardbench_core::{Disc, Dots};
use boardbench_games::othello::{Board, Game, Side, cells};
use boardbench_hal::Cell;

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

/// A picture, interpreted as a position.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Reading {
    /// The moves that lead to it.
    pub moves: Vec<Cell>,
    /// The cursor, or `None` while it is hidden or looks like a disc or a hint.
    pub cursor: Option<Cell>,
    /// Whether the picture has the discs and nothing else, which a moving cursor cannot imitate.
    pub is_plain: bool,
}

/// Finds the fewest legal moves after which the game looks like this.
///
/// A move whose only flip is under the cursor looks like a single hint. All hints flash together,
/// so a single one is taken for a move. If there is only one legal move, `is_humans_turn` decides.
pub(super) fn read(game: Game, dots: Dots, is_humans_turn: bool) -> Option<Reading> {
    let unchanged = search(game, dots, 0);
    let legal = game.moves();
    let hints = legal & (dots.red | dots.green);
    let is_flash = hints == legal && (is_humans_turn || hints.count_ones() > 1);
    if unchanged.is_some() && (hints == 0 || is_flash) {
        return unchanged;
    }
    (1..=MOVES_AT_ONCE).find_map(|depth| search(game, dots, depth)).or(unchanged)
}

fn search(game: Game, dots: Dots, depth: usize) -> Option<Reading> {
    if depth == 0 {
        let cursor = cells(cursor(game, dots)?).next();
        return Some(Reading {
            moves: Vec::new(),
            cursor,
            is_plain: dots == dots_of(game.board()),
        });
    }
    cells(game.moves() & (dots.red | dots.green)).find_map(|cell| {
        let mut reading = search(game.play(cell)?, dots, depth - 1)?;
        reading.moves.insert(0, cell);
        Some(reading)
    })
}

/// The cursor's bit, or 0 if none shows. `None` means that the picture is not of this position.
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
        let reading = read(Game::START, dots, true)?;
        let moves = reading.moves.iter().map(Cell::to_string).collect();
        Some((moves, reading.cursor.map(|cell| cell.to_string())))
    }

    #[test]
    fn hints_and_a_cursor_are_no_move() {
        let hints = reading(["...R....", "..RGR...", "...RGR..", "....R..."]);
        assert_eq!(hints, Some((String::new(), None)));
        let on_the_only_flip = reading(["...R....", "..ROR...", "...RGR..", "....R..."]);
        assert_eq!(on_the_only_flip, Some((String::new(), Some("d4".into()))));
        let in_its_own_colour = reading(["R.......", "...GR...", "...RG...", "........"]);
        assert_eq!(in_its_own_colour, Some((String::new(), Some("a3".into()))));
    }

    #[test]
    fn a_move_is_seen_though_the_cursor_hides_its_only_flip() {
        let hidden = reading(["...R....", "...OR...", "...RG...", "........"]);
        assert_eq!(hidden, Some(("d3".into(), Some("d4".into()))));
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
