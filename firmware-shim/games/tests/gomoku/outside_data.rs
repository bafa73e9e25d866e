//! Problems that Renju players composed.

use std::collections::BTreeMap;

use boardbench_games::{
    Cell,
    gomoku::{Budget, Foul, Slot, Vcf, shortest_vcf},
};

use crate::{puzzles, replay};

#[test]
#[ignore = "needs the positions in the folder that BOARDBENCH_SHARED names"]
fn shared_data_every_point_of_582_positions_has_the_listed_foul_or_none() {
    let positions = puzzles::listed_in("derived-fouls.tsv");
    assert_eq!(positions.len(), 582);
    for position in positions {
        let listed = position.answer[0].split_whitespace().map(|point| {
            let (cell, kinds) = point.split_once(':').unwrap();
            let foul = [("6", Foul::Overline), ("44", Foul::DoubleFour), ("33", Foul::DoubleThree)]
                .into_iter()
                .find(|(kind, _)| kinds.contains(kind));
            (cell.parse().unwrap(), foul.unwrap().1)
        });
        let board = &position.board;
        let found: BTreeMap<Cell, Foul> =
            board.cells().filter_map(|cell| Some((cell, board.foul(cell)?))).collect();
        assert_eq!(found, listed.collect(), "{}", position.name);
    }
}

#[test]
#[ignore = "needs the positions in the folder that BOARDBENCH_SHARED names"]
fn shared_data_all_1052_vcf_puzzles_are_solved_in_the_fewest_fours() {
    let puzzles = puzzles::listed_in("derived-vcf.tsv");
    assert_eq!(puzzles.len(), 1052);
    for puzzle in puzzles {
        let (attacker, name) = (puzzles::attacker(&puzzle), &puzzle.name);
        let mut memory = vec![Slot::default(); 1 << 16];
        let found = shortest_vcf(&puzzle.board, attacker, &mut memory, Budget::nodes(200_000));
        let Vcf::Shortest(line) = found else { panic!("{name}: {found:?}") };
        replay::assert_valid_vcf(&puzzle.board, attacker, &line);
        assert_eq!(line.len().div_ceil(2).to_string(), puzzle.answer[1], "{name}");
    }
}
