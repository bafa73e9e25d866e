//! The search for a win by threats alone, on a fixed stack.
//!
//! Every move of the attacker is a four (VCF), or a four or an open three (VCT). Every reply that
//! could defend is tried: the blocks, and the defender's own fours.

use super::{
    Board, Stone,
    budget::{Meter, NODE_WORK, OutOfBudget},
    position::{Point, Position, Priority, Threat, scramble},
    table::{Bound, Entry, Table},
};

/// The moves of both sides in turn, starting with the attacker.
pub(super) type Moves = heapless::Vec<Point, { Board::MAX_CELLS }>;

#[derive(Debug, Clone, Copy)]
pub(super) struct Plan {
    pub attacker: Stone,
    /// The most threats that the attacker may make.
    pub threats: u8,
    /// Whether open threes count, as well as fours.
    pub threes: bool,
    /// Whether each threat must share a line with an earlier one. That is much faster, but misses
    /// wins that join two separate attacks.
    pub linked: bool,
}

impl Plan {
    /// More threats than the largest board has room for.
    pub(super) const ANY_LENGTH: u8 = u8::MAX;

    pub(super) fn vcf(attacker: Stone, threats: u8) -> Self {
        Self { attacker, threats, threes: false, linked: true }
    }

    pub(super) fn vct(attacker: Stone, threats: u8) -> Self {
        Self { threes: true, ..Self::vcf(attacker, threats) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    /// The attacker wins; [`Attack::line`] shows how.
    Win,
    /// More threats might win.
    TooShort,
    NoWin,
}

/// The kinds of point that a frame tries, in order: the attacker's threats, best first, or the
/// defender's fours and then its blocks.
const KINDS: [Threat; 7] = [
    Threat::OpenFour,
    Threat::FourThree,
    Threat::FourPlus,
    Threat::Four,
    Threat::DoubleThree,
    Threat::ThreePlus,
    Threat::Three,
];
const FOUR_KINDS: u8 = 4;

/// A position on the path. It needs no list of moves, because the threat points are the same
/// whenever the search comes back to it.
#[derive(Debug, Clone, Copy)]
struct Frame {
    played: Point,
    next: Point,
    kind: u8,
    threats: u8,
    move_set: MoveSet,
    too_short: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum MoveSet {
    /// `next` is the only move.
    Forced,
    Fours,
    FoursAndThrees,
    FoursAndBlocks,
    Done,
}

type Stack = heapless::Vec<Frame, { Board::MAX_CELLS }>;

#[derive(Debug, Clone, Default)]
pub(super) struct Attack {
    stack: Stack,
    line: Moves,
}

impl Attack {
    /// After an [`Outcome::Win`], one winning line, up to the last threat.
    pub(super) fn line(&self) -> &Moves {
        &self.line
    }

    /// Searches with the attacker to move. The position is restored afterwards.
    pub(super) fn search(
        &mut self,
        position: &mut Position,
        table: &mut Table,
        meter: &mut Meter,
        plan: Plan,
    ) -> Result<Outcome, OutOfBudget> {
        let mut walk = Walk { stack: &mut self.stack, line: &mut self.line, position, table, plan };
        let outcome = walk.run(meter);
        while walk.take_back().is_some() {}
        outcome
    }
}

/// One search under way.
struct Walk<'a, 'slots> {
    /// The frames whose move is on the board.
    stack: &'a mut Stack,
    line: &'a mut Moves,
    position: &'a mut Position,
    table: &'a mut Table<'slots>,
    plan: Plan,
}

impl Walk<'_, '_> {
    fn mover(&self) -> Stone {
        let attacker = self.plan.attacker;
        if self.stack.len().is_multiple_of(2) { attacker } else { attacker.other() }
    }

    fn run(&mut self, meter: &mut Meter) -> Result<Outcome, OutOfBudget> {
        let attacker = self.plan.attacker;
        let mut state = self.enter(self.plan.threats);
        loop {
            state = match state {
                Ok(mut frame) => match self.next_move(&mut frame) {
                    Some(point) => {
                        meter.spend(NODE_WORK)?;
                        let mover = self.mover();
                        self.position.place(point, mover);
                        let frame = Frame { played: point, ..frame };
                        self.stack.push(frame).expect("there is a frame for every cell");
                        self.enter(frame.threats - u8::from(mover == attacker))
                    }
                    None => Err(self.exhausted(frame)),
                },
                Err(outcome) => {
                    let Some(mut frame) = self.take_back() else { return Ok(outcome) };
                    frame.too_short |= outcome == Outcome::TooShort;
                    let is_cutoff = (outcome == Outcome::Win) == (self.mover() == attacker);
                    if is_cutoff { Err(outcome) } else { Ok(frame) }
                }
            }
        }
    }

    fn take_back(&mut self) -> Option<Frame> {
        let frame = self.stack.pop()?;
        self.position.remove(frame.played, self.mover());
        Some(frame)
    }

    /// Enters a position. Returns a frame of moves to try, or the outcome if it is already known.
    fn enter(&mut self, threats: u8) -> Result<Frame, Outcome> {
        let (position, plan, mover) = (&*self.position, self.plan, self.mover());
        let frame = |move_set, next| Frame {
            played: next,
            next,
            kind: 0,
            threats,
            move_set,
            too_short: false,
        };
        let priority = position.priority(mover);
        if mover != plan.attacker {
            return match priority {
                Priority::Lost => Err(self.win(None)),
                Priority::Block(block) => Ok(frame(MoveSet::Forced, block)),
                Priority::Defend if plan.threes => {
                    // Record the line now, in case the defender has no legal reply at all.
                    self.win(None);
                    Ok(frame(MoveSet::FoursAndBlocks, Point(0)))
                }
                _ => Err(Outcome::NoWin),
            };
        }
        let frame = match priority {
            Priority::Five(point) => return Err(self.win(Some(point))),
            Priority::Lost => return Err(Outcome::NoWin),
            _ if threats == 0 => return Err(Outcome::TooShort),
            Priority::OpenFour(point) => return Err(self.win(Some(point))),
            Priority::Block(block)
                if plan.threes || position.prospect(block, mover).threat >= Threat::Four =>
            {
                return Ok(frame(MoveSet::Forced, block));
            }
            Priority::Block(_) => return Err(Outcome::NoWin),
            _ if !plan.threes && !position.can_make_four(mover) => return Err(Outcome::NoWin),
            // The last threat wins only as an open four, or by a block that is a foul.
            _ if threats == 1 && !position.can_foul(mover.other()) => {
                return Err(Outcome::TooShort);
            }
            Priority::Defend if plan.threes => frame(MoveSet::FoursAndBlocks, Point(0)),
            _ if plan.threes => frame(MoveSet::FoursAndThrees, Point(0)),
            _ => frame(MoveSet::Fours, Point(0)),
        };
        // The first threat needs no link, so a failure stored from inside a linked search does not
        // apply at the root.
        let is_linked_root = plan.linked && self.stack.is_empty();
        match self.table.get(self.key()).filter(|_| !is_linked_root).map(|entry| entry.depth) {
            Some(Plan::ANY_LENGTH) => Err(Outcome::NoWin),
            Some(tried) if tried >= threats => Err(Outcome::TooShort),
            _ => Ok(frame),
        }
    }

    fn win(&mut self, last: Option<Point>) -> Outcome {
        self.line.clear();
        self.line.extend(self.stack.iter().map(|frame| frame.played).chain(last));
        Outcome::Win
    }

    fn exhausted(&mut self, frame: Frame) -> Outcome {
        if self.mover() != self.plan.attacker {
            return Outcome::Win;
        }
        let depth = if frame.too_short { frame.threats } else { Plan::ANY_LENGTH };
        self.table.put(self.key(), Entry { depth, bound: Bound::AtMost, score: 0, best: None });
        if frame.too_short { Outcome::TooShort } else { Outcome::NoWin }
    }

    fn next_move(&self, frame: &mut Frame) -> Option<Point> {
        let (position, mover) = (&*self.position, self.mover());
        let is_defender = mover != self.plan.attacker;
        loop {
            let (point, wanted) = match (frame.move_set, frame.kind) {
                (MoveSet::Forced, _) => {
                    frame.move_set = MoveSet::Done;
                    return Some(frame.next);
                }
                (MoveSet::FoursAndBlocks, FOUR_KINDS) => {
                    let block = position.blocks(mover.other()).first_from(frame.next)?;
                    let threat = position.prospect(block, mover).threat;
                    // The fours have been tried, and the attacker has to keep threatening.
                    let keeps_initiative = is_defender || threat >= Threat::Three;
                    (Some(block), threat < Threat::Four && keeps_initiative)
                }
                (MoveSet::Done, _) | (MoveSet::Fours, FOUR_KINDS) => return None,
                (_, kind) => {
                    let threat = *KINDS.get(usize::from(kind))?;
                    let point = position.points(mover, threat).first_from(frame.next);
                    (point, point.is_some_and(|point| is_defender || self.is_linked(point, threat)))
                }
            };
            let Some(point) = point else {
                (frame.kind, frame.next) = (frame.kind + 1, Point(0));
                continue;
            };
            frame.next = Point(point.0 + 1);
            if wanted && position.is_legal(point, mover) {
                return Some(point);
            }
        }
    }

    fn is_linked(&self, point: Point, threat: Threat) -> bool {
        let mut last_two = self.stack.iter().rev().skip(1).step_by(2).take(2);
        !self.plan.linked
            || self.stack.is_empty()
            || matches!(threat, Threat::FourThree | Threat::DoubleThree)
            || last_two.any(|frame| frame.played.link(point).is_some())
    }

    /// The table key. It keeps each kind of plan's failures apart from the others', and from
    /// alpha-beta's scores.
    fn key(&self) -> u64 {
        let Plan { attacker, threes, linked, .. } = self.plan;
        self.position.key(attacker) ^ scramble(1 << 20 | u64::from(threes) << 1 | u64::from(linked))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::{AnyEngine, Budget, Engine, EngineKind, Rule, Slot};

    /// Whether the search finds a win. If so, asserts that it still wins after every legal reply,
    /// not just those that it tried.
    fn wins_against_every_reply(board: &Board, plan: Plan, memory: &mut [Slot]) -> bool {
        let (mut position, mut attack) = (Position::new(), Attack::default());
        let mut meter = Meter::new(Budget::UNLIMITED);
        position.sync_to(board, &mut meter);
        attack.search(&mut position, &mut Table(memory), &mut meter, plan) == Ok(Outcome::Win) && {
            let (mut board, defender) = (board.clone(), plan.attacker.other());
            let verdict = board.play(attack.line()[0].cell(), plan.attacker);
            assert!(verdict.is_none_or(|verdict| verdict.winner() == Some(plan.attacker)));
            for reply in board.legal_cells(defender).filter(|_| verdict.is_none()) {
                let mut board = board.clone();
                assert_eq!(board.play(reply, defender), None);
                let (mut position, meter) = (Position::new(), &mut Meter::new(Budget::UNLIMITED));
                position.sync_to(&board, meter);
                let rest = attack.search(&mut position, &mut Table(memory), meter, plan);
                assert_eq!(rest, Ok(Outcome::Win), "{reply} defends on {board:?}");
            }
            true
        }
    }

    #[test]
    fn no_reply_at_all_stops_a_win_by_threes() {
        let (mut memory, mut wins_by_threes) = (vec![Slot::default(); 1 << 14], 0);
        for (seed, &rule) in (0..150).zip(Rule::ALL.iter().cycle()) {
            let mut board = Board::new(10).unwrap().with_rule(rule);
            let (mut player, mut side) = (AnyEngine::new(EngineKind::Random, seed), Stone::Black);
            for _ in 0..20 + seed % 2 {
                board.set(player.choose(&board, side).unwrap().cell, Some(side));
                side = side.other();
            }
            let [fours, threes] = [Plan::vcf(side, 4), Plan::vct(side, 4)].map(|plan| {
                wins_against_every_reply(&board, Plan { linked: false, ..plan }, &mut memory)
            });
            wins_by_threes += usize::from(threes && !fours);
        }
        assert!(wins_by_threes >= 10, "{wins_by_threes}");
    }
}
