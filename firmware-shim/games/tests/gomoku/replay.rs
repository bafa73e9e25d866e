//! Checks a VCF with the rules alone, and none of the solver's tables.

use boardbench_games::{
    Cell,
    gomoku::{Board, Stone},
};

pub(crate) fn fives(board: &Board, stone: Stone) -> Vec<Cell> {
    board.free_cells().filter(|&cell| board.makes_five(cell, stone)).collect()
}

/// Asserts that every attacking move is a legal four, every reply is forced, and the last four
/// cannot be blocked.
pub(crate) fn assert_valid_vcf(board: &Board, attacker: Stone, line: &[Cell]) {
    let (mut board, defender) = (board.clone(), attacker.other());
    for pair in line.chunks(2) {
        assert!(board.is_legal(pair[0], attacker), "{} is not legal on {board:?}", pair[0]);
        board.set(pair[0], Some(attacker));
        if board.makes_five(pair[0], attacker) && pair.len() == 1 {
            return;
        } else if let Some(five) = fives(&board, defender).first() {
            panic!("after {}, the defender wins at {five} on {board:?}", pair[0]);
        }
        match (&fives(&board, attacker)[..], &pair[1..]) {
            ([_, _, ..], []) => return,
            (&[block], []) if !board.is_legal(block, defender) => return,
            (&[block], &[reply]) if block == reply && board.is_legal(block, defender) => {
                board.set(block, Some(defender));
            }
            (blocks, reply) => panic!("{} leaves {blocks:?}, not {reply:?}, on {board:?}", pair[0]),
        }
    }
    panic!("{line:?} does not end on the attacker's move");
}
