//! Renju's classic opening, from the choice of colours to the fifth move.
//!
//! An engine can only be asked for a move, so its opinion of a position is the result of playing
//! that out against itself.

use boardbench_games::{
    Cell,
    gomoku::{Board, Stone},
};
use serde::Serialize;

use super::{
    game::{Forfeit, Side, Table},
    openings::{distance, shape},
};

/// What the players chose in a two-offer opening.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Offers {
    /// Whether the second player took Black.
    pub swapped: bool,
    /// The fifth move that White removed, if the game got so far.
    pub removed_offer: Option<Cell>,
}

/// Takes a game from three stones to five, which are too few to end it.
pub(super) fn open(table: &mut Table) -> Result<(), Forfeit> {
    let second = table.holder(Stone::White);
    let swapped = prospects_of_white(table, second, None)? < 0;
    if swapped {
        table.black = second;
    }
    table.offers = Some(Offers { swapped, removed_offer: None });
    table.next_move()?;

    let [first, other] = offers(table)?;
    let white = table.holder(Stone::White);
    let keeps_first = prospects_of_white(table, white, Some(first))?
        >= prospects_of_white(table, white, Some(other))?;
    let (kept, removed) = if keeps_first { (first, other) } else { (other, first) };
    table.play(kept);
    table.offers = Some(Offers { swapped, removed_offer: Some(removed) });
    Ok(())
}

/// Black's own choice, and the point that it would answer that with as White.
fn offers(table: &mut Table) -> Result<[Cell; 2], Forfeit> {
    let mut board = table.board.clone();
    let first = table.ask(table.black, &board, Stone::Black)?;
    board.set(first, Some(Stone::Black));
    let answer = table.ask(table.black, &board, Stone::White)?;

    let first_shape = shape(&table.moves, Some(first));
    let others = board.free_cells().filter(|&cell| shape(&table.moves, Some(cell)) != first_shape);
    let other = others.min_by_key(|&cell| (distance(cell, answer), distance(cell, board.centre())));
    Ok([first, other.expect("at most 8 of 21 points are alike")])
}

/// Above zero if White wins when `who` plays both sides: higher for a quick win or a slow loss.
fn prospects_of_white(table: &mut Table, who: Side, offer: Option<Cell>) -> Result<i32, Forfeit> {
    let (mut board, mut stone) = (table.board.clone(), Stone::White);
    offer.into_iter().for_each(|cell| board.set(cell, Some(Stone::Black)));
    for haste in (1..=Board::MAX_CELLS as i32).rev() {
        let cell = table.ask(who, &board, stone)?;
        match board.play(cell, stone).map(|verdict| verdict.winner()) {
            Some(Some(Stone::White)) => return Ok(haste),
            Some(Some(Stone::Black)) => return Ok(-haste),
            Some(None) => break,
            None => stone = stone.other(),
        }
    }
    Ok(0)
}
