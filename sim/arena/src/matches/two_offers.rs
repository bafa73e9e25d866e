//! Renju's classic opening, from the choice of colours to the fifth move.
//!
//! An engine can only be asked for a move, so its opinion of a position is the result of playing
//! that out against itself.

use boardbench_games::{
    Cell,
    gomoku::{Board, Stone},
};
use serde::Serialize;

use super::game::{Forfeit, Referee, Side};
use crate::shapes::{distance, shape};

/// What the players chose in a two-offer opening.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Offers {
    /// Whether the second player took Black.
    pub swapped: bool,
    /// The fifth move that White removed, if the game got that far.
    pub removed_offer: Option<Cell>,
}

/// Takes a game from three stones to five, which are too few to end it.
pub(super) fn open(referee: &mut Referee) -> Result<(), Forfeit> {
    let second = referee.player_of(Stone::White);
    let swapped = evaluate_for_white(referee, second, None)? < 0;
    if swapped {
        referee.black = second;
    }
    referee.offers = Some(Offers { swapped, removed_offer: None });
    referee.next_move()?;

    let [first, other] = offers(referee)?;
    let white = referee.player_of(Stone::White);
    let keeps_first = evaluate_for_white(referee, white, Some(first))?
        >= evaluate_for_white(referee, white, Some(other))?;
    let (kept, removed) = if keeps_first { (first, other) } else { (other, first) };
    referee.play(kept);
    referee.offers = Some(Offers { swapped, removed_offer: Some(removed) });
    Ok(())
}

/// Returns Black's two offers: its own choice, and the point with which it would answer that choice
/// as White.
fn offers(referee: &mut Referee) -> Result<[Cell; 2], Forfeit> {
    let mut board = referee.board.clone();
    let first = referee.ask(referee.black, &board, Stone::Black)?;
    board.set(first, Some(Stone::Black));
    let answer = referee.ask(referee.black, &board, Stone::White)?;

    let first_shape = shape(&referee.moves, Some(first));
    let others =
        board.free_cells().filter(|&cell| shape(&referee.moves, Some(cell)) != first_shape);
    let other = others.min_by_key(|&cell| (distance(cell, answer), distance(cell, board.centre())));
    Ok([first, other.expect("at most 8 of 21 points are alike")])
}

/// Lets `who` play both sides to the end. The result is positive if White wins, and is higher for a
/// quick win or a slow loss.
fn evaluate_for_white(
    referee: &mut Referee,
    who: Side,
    offer: Option<Cell>,
) -> Result<i32, Forfeit> {
    let (mut board, mut stone) = (referee.board.clone(), Stone::White);
    if let Some(cell) = offer {
        board.set(cell, Some(Stone::Black));
    }
    for moves_left in (1..=Board::MAX_CELLS as i32).rev() {
        let cell = referee.ask(who, &board, stone)?;
        match board.play(cell, stone).map(|verdict| verdict.winner()) {
            Some(Some(Stone::White)) => return Ok(moves_left),
            Some(Some(Stone::Black)) => return Ok(-moves_left),
            Some(None) => break,
            None => stone = stone.other(),
        }
    }
    Ok(0)
}
