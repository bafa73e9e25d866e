use core::cmp::Reverse;

use super::{Choice, Engine, keep_best, opening_move};
use crate::{
    Cell,
    gomoku::{
        Board, Budget, Stone,
        board::DIRECTIONS,
        budget::{Meter, Spent},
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
/// Two sides, and lines read whole where a plain score stops at the first gap.
const CELL_WORK: u32 = 8;

/// Predicts a few moves along fours and open threes, supposing the natural block each time, until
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
        let mut forecast = Forecast { board: board.clone(), meter: Meter::new(budget) };
        let cell = forecast.decide(side).or_else(|| opening_move(board, side))?;
        Some(Choice { cell, work: forecast.meter.work().max(1) })
    }
}

/// What a move makes, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Force {
    None,
    Three,
    Four,
    DoubleThree,
    FourThree,
    /// Or a double four.
    OpenFour,
    Five,
}

#[derive(Debug, Clone, Copy)]
struct Candidate {
    cell: Cell,
    force: Force,
    weight: u32,
}

/// One side's best few cells, most forcing first and then by weight.
type Best = heapless::Vec<Candidate, CANDIDATES>;

fn top(best: &Best) -> Force {
    best.first().map_or(Force::None, |candidate| candidate.force)
}

struct Forecast<'a> {
    board: Board,
    meter: Meter<'a>,
}

impl Forecast<'_> {
    fn decide(&mut self, side: Stone) -> Option<Cell> {
        let other = side.other();
        self.meter.add(self.survey_work());
        let [own, theirs] = self.survey(side);
        let playable = |cell: &Cell| self.board.is_legal(*cell, side);
        let block =
            |force| theirs.iter().filter(|it| it.force == force).map(|it| it.cell).find(playable);
        let (five, open_four) = (block(Force::Five), block(Force::OpenFour));
        if top(&own) == Force::Five || (top(&own) == Force::OpenFour && five.is_none()) {
            return Some(own[0].cell);
        } else if five.is_some() {
            return five;
        }
        let plain = self.heaviest(side);
        let mut start = |stone, best: [&Best; 2]| self.predict(stone, best, 0).ok().flatten();
        let (at_once, their_at_once) =
            (start(side, [&own, &theirs]), start(other, [&theirs, &own]));
        let mut defence = open_four.or(their_at_once);
        // Deeper only while the budget lasts, and for both sides alike.
        for steps in 1..=STEPS * u8::from(at_once.is_none()) {
            if let Ok(Some(attack)) = self.predict(side, [&own, &theirs], steps) {
                return Some(attack);
            } else if defence.is_none() {
                defence = self.predict(other, [&theirs, &own], steps).ok().flatten();
            }
        }
        at_once.or(defence.filter(|&cell| self.board.is_legal(cell, side))).or(plain)
    }

    /// The first move of an attack that reaches a winning point within `steps` forcing moves.
    fn predict(
        &mut self,
        attacker: Stone,
        [own, theirs]: [&Best; 2],
        steps: u8,
    ) -> Result<Option<Cell>, Spent> {
        // A three is too slow against one that is already on the board.
        let is_quick = |force| match top(theirs) {
            Force::Five => force == Force::Five,
            Force::OpenFour => force == Force::Four || force >= Force::FourThree,
            _ => force > Force::None,
        };
        for candidate in own.iter().filter(|candidate| is_quick(candidate.force)) {
            if candidate.force >= Force::DoubleThree {
                return Ok(Some(candidate.cell));
            } else if steps > 0 {
                self.board.set(candidate.cell, Some(attacker));
                let wins = self.predict_after_block(attacker, steps - 1);
                self.board.set(candidate.cell, None);
                if wins? {
                    return Ok(Some(candidate.cell));
                }
            }
        }
        Ok(None)
    }

    fn predict_after_block(&mut self, attacker: Stone, steps: u8) -> Result<bool, Spent> {
        self.meter.spend(2 * self.survey_work())?;
        let [threats, _] = self.survey(attacker);
        let mut blocks = threats.iter().filter(|threat| threat.force == top(&threats));
        let Some(block) = blocks.find(|block| self.board.is_legal(block.cell, attacker.other()))
        else {
            return Ok(top(&threats) == Force::Five);
        };
        self.board.set(block.cell, Some(attacker.other()));
        let [own, theirs] = self.survey(attacker);
        let start = self.predict(attacker, [&own, &theirs], steps);
        self.board.set(block.cell, None);
        Ok(start?.is_some())
    }

    fn near_cells(&self) -> impl Iterator<Item = Cell> {
        self.board.free_cells().filter(|&cell| self.board.has_stone_within(cell, NEAR))
    }

    fn survey_work(&self) -> u32 {
        CELL_WORK * self.near_cells().count() as u32
    }

    /// Fills in both sides' tables: `first`'s, and then the other's.
    fn survey(&self, first: Stone) -> [Best; 2] {
        let mut tables = [Best::new(), Best::new()];
        for cell in self.near_cells() {
            for (best, stone) in tables.iter_mut().zip([first, first.other()]) {
                let force = self.force(cell, stone);
                if force == Force::None || !self.board.is_legal(cell, stone) {
                    continue;
                }
                let weight = self.weight(cell, stone) + self.weight(cell, stone.other());
                keep_best(best, Candidate { cell, force, weight }, |it| {
                    Reverse((it.force, it.weight))
                });
            }
        }
        tables
    }

    fn force(&self, cell: Cell, stone: Stone) -> Force {
        let shapes = DIRECTIONS
            .map(|along| self.board.shape_with(cell, along, stone, |at| self.board.get(at)));
        let fours = shapes.iter().filter(|&&shape| shape == Shape::Four).count();
        match (fours, shapes.iter().filter(|shape| shape.is_three()).count()) {
            _ if shapes.contains(&Shape::Five) => Force::Five,
            _ if shapes.contains(&Shape::OpenFour) => Force::OpenFour,
            (2.., _) => Force::OpenFour,
            (1, 1..) => Force::FourThree,
            (1, 0) => Force::Four,
            (0, 2..) => Force::DoubleThree,
            (0, 1) => Force::Three,
            (0, 0) => Force::None,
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
            let forecast =
                Forecast { board: board("d5 e5 f6", white), meter: Meter::new(Budget::UNLIMITED) };
            forecast.weight("f5".parse().unwrap(), Stone::Black)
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
            Forecast { board, meter: Meter::new(Budget::UNLIMITED) }.survey(Stone::Black);
        let forces: Vec<_> = best.iter().map(|candidate| candidate.force).collect();
        assert_eq!(forces, [Force::Four, Force::Four, Force::Three, Force::Three, Force::Three]);
    }

    #[test]
    fn follows_forcing_moves_to_a_winning_point() {
        let mut forecast =
            Forecast { board: board(ATTACKER, DEFENDER), meter: Meter::new(Budget::UNLIMITED) };
        let [own, theirs] = forecast.survey(Stone::Black);
        let starts =
            [0, 1].map(|steps| forecast.predict(Stone::Black, [&own, &theirs], steps).unwrap());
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
