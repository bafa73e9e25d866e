//! Checks a VCF with the rules alone, and none of the solver's tables.

use boardbench_games::{
    Cell,
    gomoku::{Board, Stone},
};

pub(crate) fn fives(board: &Board, stone: Stone) -> Vec<Cell> {
    board.free_cells().filter(|&cell| board.makes_five(cell, stone)).collect()
}

/// Every attacking move is a legal four, every reply is the only one, and the last has none.
pub(crate) fn verify(board: &Board, attacker: Stone, line: &[Cell]) -> Result<(), String> {
    let (mut board, defender) = (board.clone(), attacker.other());
    for pair in line.chunks(2) {
        if !board.is_legal(pair[0], attacker) {
            return Err(format!("{} is not legal", pair[0]));
        }
        board.set(pair[0], Some(attacker));
        if board.makes_five(pair[0], attacker) && pair.len() == 1 {
            return Ok(());
        } else if let Some(five) = fives(&board, defender).first() {
            return Err(format!("after {}, the defender wins at {five}", pair[0]));
        }
        match (&fives(&board, attacker)[..], &pair[1..]) {
            ([_, _, ..], []) => return Ok(()),
            (&[block], []) if !board.is_legal(block, defender) => return Ok(()),
            (&[block], &[reply]) if block == reply && board.is_legal(block, defender) => {
                board.set(block, Some(defender));
            }
            (blocks, reply) => return Err(format!("{} leaves {blocks:?}, not {reply:?}", pair[0])),
        }
    }
    Err("the line does not end on the attacker's move".to_owned())
}
