use core::cmp::Reverse;

use super::{Choice, Engine, keep_best, opening_move};
use crate::{
    Cell,
    gomoku::{
        Board, Budget, Stone,
        board::DIRECTIONS,
        budget::{Meter, OutOfBudget},
        shape::Shape,
    },
};

/// What a direction is worth, by the stones that a move would join along it, if an end is open.
const WEIGHTS: [u32; 5] = [200, 1_000, 5_000, 8_000, 10_000];
/// How many cells are tried in each position.
const CANDIDATES: usize = 5;
/// How many forcing moves may come before the winning point.
const STEPS: u8 = 3;
/// No four or three can be made further than this from every stone.
const NEAR: i32 = 2;
/// Each cell is scored for two sides, and its lines are read in full rather than up to the first
/// gap.
const CELL_WORK: u32 = 8;

/// Looks a few moves ahead along fours and open threes, assuming the natural block each time, until
/// it can make a four-three, a double three or a double four.
///
/// Failing that, it does the same for the opponent and takes the point where that attack would
/// start. Failing that too, it takes the cell with the greatest weight.
#[derive(Debug, Clone, Copy, Default)]
pub struct Lookahead;

impl Engine for Lookahead {
    fn choose(&mut self, board: &Board, side: Stone) -> Option<Choice> {
        self.choose_within(board, side, Budget::UNLIMITED)
    }

    fn choose_within(&mut self, board: &Board, side: Stone, budget: Budget) -> Option<Choice> {
        let mut searcher = Searcher { board: board.clone(), meter: Meter::new(budget) };
        let cell = searcher.decide(side).or_else(|| opening_move(board, side))?;
        Some(Choice { cell, work: searcher.meter.work().max(1) })
    }
}

/// The threat that a move makes, from weakest to strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Threat {
    None,
    Three,
    Four,
    DoubleThree,
    FourThree,
    /// An open four or a double four.
    OpenFour,
    Five,
}

#[derive(Debug, Clone, Copy)]
struct Candidate {
    cell: Cell,
    threat: Threat,
    weight: u32,
}

/// One side's best few cells, most forcing first and then by weight.
type Candidates = heapless::Vec<Candidate, CANDIDATES>;

fn top_threat(best: &Candidates) -> Threat {
    best.first().map_or(Threat::None, |candidate| candidate.threat)
}

struct Searcher<'a> {
    board: Board,
    meter: Meter<'a>,
}

impl Searcher<'_> {
    fn decide(&mut self, side: Stone) -> Option<Cell> {
        let other = side.other();
        self.meter.add(self.candidates_work());
        let [own, theirs] = self.candidates(side);
        let playable = |cell: &Cell| self.board.is_legal(*cell, side);
        let block = |threat| {
            theirs
                .iter()
                .filter(|candidate| candidate.threat == threat)
                .map(|candidate| candidate.cell)
                .find(playable)
        };
        let (five, open_four) = (block(Threat::Five), block(Threat::OpenFour));
        if top_threat(&own) == Threat::Five
            || (top_threat(&own) == Threat::OpenFour && five.is_none())
        {
            return Some(own[0].cell);
        } else if five.is_some() {
            return five;
        }
        let plain = self.heaviest(side);
        let mut start =
            |stone, best: [&Candidates; 2]| self.find_attack(stone, best, 0).ok().flatten();
        let (at_once, their_at_once) =
            (start(side, [&own, &theirs]), start(other, [&theirs, &own]));
        let mut defence = open_four.or(their_at_once);
        // Search deeper only while the budget lasts, and to the same depth for both sides.
        for steps in 1..=STEPS * u8::from(at_once.is_none()) {
            if let Ok(Some(attack)) = self.find_attack(side, [&own, &theirs], steps) {
                return Some(attack);
            } else if defence.is_none() {
                defence = self.find_attack(other, [&theirs, &own], steps).ok().flatten();
            }
        }
        at_once.or(defence.filter(|&cell| self.board.is_legal(cell, side))).or(plain)
    }

    /// The first move of an attack that reaches a winning point within `steps` forcing moves.
    fn find_attack(
        &mut self,
        attacker: Stone,
        [own, theirs]: [&Candidates; 2],
        steps: u8,
    ) -> Result<Option<Cell>, OutOfBudget> {
        // A three is too slow against one that is already on the board.
        let is_quick = |threat| match top_threat(theirs) {
            Threat::Five => threat == Threat::Five,
            Threat::OpenFour => threat == Threat::Four || threat >= Threat::FourThree,
            _ => threat > Threat::None,
        };
        for candidate in own.iter().filter(|candidate| is_quick(candidate.threat)) {
            if candidate.threat >= Threat::DoubleThree {
                return Ok(Some(candidate.cell));
            } else if steps > 0 {
                self.board.set(candidate.cell, Some(attacker));
                let wins = self.wins_after_block(attacker, steps - 1);
                self.board.set(candidate.cell, None);
                if wins? {
                    return Ok(Some(candidate.cell));
                }
            }
        }
        Ok(None)
    }

    fn wins_after_block(&mut self, attacker: Stone, steps: u8) -> Result<bool, OutOfBudget> {
        self.meter.spend(2 * self.candidates_work())?;
        let [threats, _] = self.candidates(attacker);
        let mut blocks =
            threats.iter().filter(|candidate| candidate.threat == top_threat(&threats));
        let Some(block) = blocks.find(|block| self.board.is_legal(block.cell, attacker.other()))
        else {
            return Ok(top_threat(&threats) == Threat::Five);
        };
        self.board.set(block.cell, Some(attacker.other()));
        let [own, theirs] = self.candidates(attacker);
        let start = self.find_attack(attacker, [&own, &theirs], steps);
        self.board.set(block.cell, None);
        Ok(start?.is_some())
    }

    fn near_cells(&self) -> impl Iterator<Item = Cell> {
        self.board.free_cells().filter(|&cell| self.board.has_stone_within(cell, NEAR))
    }

    fn candidates_work(&self) -> u32 {
        CELL_WORK * self.near_cells().count() as u32
    }

    /// Returns each side's best candidates: those of `first`, and then the other side's.
    fn candidates(&self, first: Stone) -> [Candidates; 2] {
        let mut tables = [Candidates::new(), Candidates::new()];
        for cell in self.near_cells() {
            for (best, stone) in tables.iter_mut().zip([first, first.other()]) {
                let threat = self.threat(cell, stone);
                if threat == Threat::None || !self.board.is_legal(cell, stone) {
                    continue;
                }
                let weight = self.weight(cell, stone) + self.weight(cell, stone.other());
                keep_best(best, Candidate { cell, threat, weight }, |candidate| {
                    Reverse((candidate.threat, candidate.weight))
                });
            }
        }
        tables
    }

    fn threat(&self, cell: Cell, stone: Stone) -> Threat {
        let shapes = DIRECTIONS
            .map(|along| self.board.shape_with(cell, along, stone, |at| self.board.get(at)));
        let fours = shapes.iter().filter(|&&shape| shape == Shape::Four).count();
        match (fours, shapes.iter().filter(|shape| shape.is_three()).count()) {
            _ if shapes.contains(&Shape::Five) => Threat::Five,
            _ if shapes.contains(&Shape::OpenFour) => Threat::OpenFour,
            (2.., _) => Threat::OpenFour,
            (1, 1..) => Threat::FourThree,
            (1, 0) => Threat::Four,
            (0, 2..) => Threat::DoubleThree,
            (0, 1) => Threat::Three,
            (0, 0) => Threat::None,
        }
    }

    fn weight(&self, cell: Cell, stone: Stone) -> u32 {
        let open = self.board.runs(cell, stone).filter(|run| run.open_ends > 0);
        open.map(|run| WEIGHTS[run.stones.min(4)]).sum()
    }

    fn heaviest(&self, side: Stone) -> Option<Cell> {
        self.near_cells().filter(|&cell| self.board.is_legal(cell, side)).min_by_key(|&cell| {
            let own = self.weight(cell, side);
            Reverse((own + self.weight(cell, side.other()), own))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::board::tests::board;

    /// The four on e2 turns e6 from a single three into a four-three.
    const ATTACKER: &str = "b2 c2 d2 e4 e5 g6 h6";
    const DEFENDER: &str = "a2 e1 d3 e7 g4 c5 j8 j9 h10 i10 i9";

    fn reply(black: &str, white: &str, budget: Budget) -> String {
        Lookahead
            .choose_within(&board(black, white), Stone::Black, budget)
            .unwrap()
            .cell
            .to_string()
    }

    #[test]
    fn weighs_each_direction_by_its_stones_unless_both_ends_are_shut() {
        let weight = |white| {
            let searcher =
                Searcher { board: board("d5 e5 f6", white), meter: Meter::new(Budget::UNLIMITED) };
            searcher.weight("f5".parse().unwrap(), Stone::Black)
        };
        assert_eq!([weight(""), weight("c5"), weight("c5 g5")], [6_400, 6_400, 1_400]);
    }

    #[test]
    fn takes_a_double_three_a_four_three_or_a_double_four() {
        assert_eq!(reply("c5 d5 f7 f8", "j1", Budget::work(0)), "f5");
        assert_eq!(reply("b5 c5 d5 f7 f8", "a5", Budget::work(0)), "f5");
        assert_eq!(reply("b5 c5 d5 f7 f8 f9", "a5 f10", Budget::work(0)), "f5");
    }

    #[test]
    fn keeps_only_the_best_few_of_many_forcing_moves() {
        let board = board("b2 c2 d2 c8 d8 h5 h6", "a2");
        let [best, _] =
            Searcher { board, meter: Meter::new(Budget::UNLIMITED) }.candidates(Stone::Black);
        let threats: Vec<_> = best.iter().map(|candidate| candidate.threat).collect();
        assert_eq!(
            threats,
            [Threat::Four, Threat::Four, Threat::Three, Threat::Three, Threat::Three]
        );
    }

    #[test]
    fn follows_forcing_moves_to_a_winning_point() {
        let mut searcher =
            Searcher { board: board(ATTACKER, DEFENDER), meter: Meter::new(Budget::UNLIMITED) };
        let [own, theirs] = searcher.candidates(Stone::Black);
        let starts =
            [0, 1].map(|steps| searcher.find_attack(Stone::Black, [&own, &theirs], steps).unwrap());
        assert_eq!(starts[0], None);
        assert_eq!(starts[1].unwrap().to_string(), reply(ATTACKER, DEFENDER, Budget::UNLIMITED));
    }

    #[test]
    fn defends_where_it_would_attack_with_the_sides_swapped() {
        let attack = reply(ATTACKER, DEFENDER, Budget::UNLIMITED);
        assert_eq!(reply(DEFENDER, ATTACKER, Budget::UNLIMITED), attack);
        assert_ne!(reply(DEFENDER, ATTACKER, Budget::work(0)), attack);
    }
}
