use boardbench_games::gomoku::{Board, Budget, Rule, Slot, Stone, Vcf, shortest_vcf};

use crate::{
    games::middle_game,
    replay::{assert_valid_vcf, fives},
};

/// Black's and White's stones. Black wins with fours on e2, e6 and f6, and in no shorter way.
pub(crate) const LONG_VCF: [&str; 2] = ["b2 c2 d2 e4 e5 g6 h6", "a2 e1 d3 d4 f4"];

pub(crate) fn position(rule: Rule, black: &str, white: &str) -> Board {
    let mut board = Board::new(15).unwrap().with_rule(rule);
    for (names, stone) in [(black, Stone::Black), (white, Stone::White)] {
        for name in names.split_whitespace() {
            board.set(name.parse().unwrap(), Some(stone));
        }
    }
    board
}

fn solve(board: &Board, side: Stone) -> Option<String> {
    match shortest_vcf(board, side, &mut [Slot::default(); 1024], Budget::UNLIMITED) {
        Vcf::Shortest(line) => {
            assert_valid_vcf(board, side, &line);
            Some(line.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))
        }
        Vcf::None => None,
        unsure => panic!("{unsure:?}"),
    }
}

/// Tries every legal cell, with the rules alone.
fn wins_within(board: &Board, attacker: Stone, fours: usize) -> bool {
    let defender = attacker.other();
    fours > 0
        && board.legal_cells(attacker).any(|cell| {
            let mut board = board.clone();
            board.set(cell, Some(attacker));
            board.makes_five(cell, attacker)
                || match fives(&board, attacker)[..] {
                    [] => false,
                    _ if !fives(&board, defender).is_empty() => false,
                    [block] if board.is_legal(block, defender) => {
                        board.set(block, Some(defender));
                        wins_within(&board, attacker, fours - 1)
                    }
                    _ => true,
                }
        })
}

#[test]
fn agrees_with_brute_force_under_every_rule() {
    let mut lengths = Vec::new();
    for seed in 0..240 {
        let rule = Rule::ALL[seed % 3];
        let Some((board, _)) = middle_game(8, rule, 18 + seed % 11, seed as u64) else { continue };
        for side in [Stone::Black, Stone::White] {
            let fours = solve(&board, side).map(|line| line.split(' ').count().div_ceil(2));
            assert!(!wins_within(&board, side, fours.map_or(5, |fours| fours - 1)), "{board:?}");
            lengths.push(fours);
        }
    }
    assert!(lengths.contains(&None) && lengths.iter().flatten().any(|&fours| fours >= 4));
}

#[test]
fn the_line_alternates_and_ends_on_the_last_four() {
    let board = position(Rule::Freestyle, LONG_VCF[0], LONG_VCF[1]);
    assert_eq!(solve(&board, Stone::Black).as_deref(), Some("e2 f2 e6 e3 f6"));
}

#[test]
fn white_wins_by_a_four_whose_block_is_a_foul() {
    let board = |rule| position(rule, "f8 g8 h6 h7 c13", "d12 e11 f10");
    assert_eq!(solve(&board(Rule::Renju), Stone::White).as_deref(), Some("g9"));
    assert_eq!(solve(&board(Rule::Standard), Stone::White), None);
}

#[test]
fn black_may_not_win_by_a_double_four_in_renju() {
    let board = |rule| position(rule, "e8 f8 g8 h5 h6 h7", "d8 h4");
    assert_eq!(solve(&board(Rule::Freestyle), Stone::Black).as_deref(), Some("h8"));
    assert_eq!(solve(&board(Rule::Renju), Stone::Black), None);
}

#[test]
fn a_block_that_makes_a_four_breaks_the_run() {
    let black = "e8 f8 g8 h6 h7";
    assert!(solve(&position(Rule::Freestyle, black, "d8"), Stone::Black).is_some());
    assert_eq!(solve(&position(Rule::Freestyle, black, "d8 i9 i10 i11"), Stone::Black), None);
}

#[test]
fn a_budget_that_runs_out_is_never_taken_for_no_win() {
    let board = position(Rule::Freestyle, LONG_VCF[0], LONG_VCF[1]);
    let mut answers: Vec<_> = (0..400)
        .map(|nodes| match shortest_vcf(&board, Stone::Black, &mut [], Budget::nodes(nodes)) {
            Vcf::Found(line) | Vcf::Shortest(line) => {
                assert_valid_vcf(&board, Stone::Black, &line);
                true
            }
            Vcf::Unknown => false,
            Vcf::None => panic!("no win in {nodes} nodes"),
        })
        .collect();
    answers.dedup();
    assert_eq!(answers, [false, true]);
}
