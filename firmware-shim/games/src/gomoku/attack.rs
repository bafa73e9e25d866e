//! The search for a win by threats alone, on a fixed stack.
//!
//! Every move of the attacker is a four (VCF), or a four or an open three (VCT). Every answer that
//! could hold is tried: the blocks, and the defender's own fours.

use super::{
    Board, Stone,
    budget::{Meter, NODE_WORK, Spent},
    position::{Demand, Point, Position, Threat, scramble},
    table::{Bound, Entry, Table},
};

/// Moves of both sides, the attacker's first.
pub(super) type Moves = heapless::Vec<Point, { Board::MAX_CELLS }>;

#[derive(Debug, Clone, Copy)]
pub(super) struct Plan {
    pub attacker: Stone,
    /// The most threats that the attacker may make.
    pub threats: u8,
    /// Whether open threes count, as well as fours.
    pub threes: bool,
    /// Whether each threat must share a line with an earlier one. That is far quicker, and misses
    /// the wins that join two attacks.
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
pub(super) enum Finding {
    /// See [`Attack::line`].
    Win,
    /// More threats might win.
    TooShort,
    NoWin,
}

/// The points that a frame goes through, in order: the attacker's threats, best first, or the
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
    choice: Choice,
    too_short: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Choice {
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
    /// After a [`Finding::Win`], one way that it goes, up to the last threat.
    pub(super) fn line(&self) -> &Moves {
        &self.line
    }

    /// With the attacker to move. The position is left as it was.
    pub(super) fn search(
        &mut self,
        position: &mut Position,
        table: &mut Table,
        meter: &mut Meter,
        plan: Plan,
    ) -> Result<Finding, Spent> {
        let mut walk = Walk { stack: &mut self.stack, line: &mut self.line, position, table, plan };
        let finding = walk.run(meter);
        while walk.take_back().is_some() {}
        finding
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

    fn run(&mut self, meter: &mut Meter) -> Result<Finding, Spent> {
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
                Err(finding) => {
                    let Some(mut frame) = self.take_back() else { return Ok(finding) };
                    frame.too_short |= finding == Finding::TooShort;
                    let settles = (finding == Finding::Win) == (self.mover() == attacker);
                    if settles { Err(finding) } else { Ok(frame) }
                }
            }
        }
    }

    fn take_back(&mut self) -> Option<Frame> {
        let frame = self.stack.pop()?;
        self.position.lift(frame.played, self.mover());
        Some(frame)
    }

    /// The moves to try, or what is known without trying any.
    fn enter(&mut self, threats: u8) -> Result<Frame, Finding> {
        let (position, plan, mover) = (&*self.position, self.plan, self.mover());
        let frame =
            |choice, next| Frame { played: next, next, kind: 0, threats, choice, too_short: false };
        let demand = position.demand(mover);
        if mover != plan.attacker {
            return match demand {
                Demand::Lost => Err(self.win(None)),
                Demand::Block(block) => Ok(frame(Choice::Forced, block)),
                Demand::Defend if plan.threes => {
                    // The line, should there be no legal answer at all.
                    self.win(None);
                    Ok(frame(Choice::FoursAndBlocks, Point(0)))
                }
                _ => Err(Finding::NoWin),
            };
        }
        let frame = match demand {
            Demand::Five(point) => return Err(self.win(Some(point))),
            Demand::Lost => return Err(Finding::NoWin),
            _ if threats == 0 => return Err(Finding::TooShort),
            Demand::OpenFour(point) => return Err(self.win(Some(point))),
            Demand::Block(block)
                if plan.threes || position.prospect(block, mover).threat >= Threat::Four =>
            {
                return Ok(frame(Choice::Forced, block));
            }
            Demand::Block(_) => return Err(Finding::NoWin),
            _ if !plan.threes && !position.can_make_four(mover) => return Err(Finding::NoWin),
            // The last threat wins only as an open four, or by a block that is a foul.
            _ if threats == 1 && !position.can_foul(mover.other()) => {
                return Err(Finding::TooShort);
            }
            Demand::Defend if plan.threes => frame(Choice::FoursAndBlocks, Point(0)),
            _ if plan.threes => frame(Choice::FoursAndThrees, Point(0)),
            _ => frame(Choice::Fours, Point(0)),
        };
        // The first threat needs no link, so a failure from inside a linked search says too little.
        let is_wider = plan.linked && self.stack.is_empty();
        match self.table.get(self.key()).filter(|_| !is_wider).map(|entry| entry.depth) {
            Some(Plan::ANY_LENGTH) => Err(Finding::NoWin),
            Some(tried) if tried >= threats => Err(Finding::TooShort),
            _ => Ok(frame),
        }
    }

    fn win(&mut self, last: Option<Point>) -> Finding {
        self.line.clear();
        self.line.extend(self.stack.iter().map(|frame| frame.played).chain(last));
        Finding::Win
    }

    fn exhausted(&mut self, frame: Frame) -> Finding {
        if self.mover() != self.plan.attacker {
            return Finding::Win;
        }
        let depth = if frame.too_short { frame.threats } else { Plan::ANY_LENGTH };
        self.table.put(self.key(), Entry { depth, bound: Bound::AtMost, score: 0, best: None });
        if frame.too_short { Finding::TooShort } else { Finding::NoWin }
    }

    fn next_move(&self, frame: &mut Frame) -> Option<Point> {
        let (position, mover) = (&*self.position, self.mover());
        let is_defender = mover != self.plan.attacker;
        loop {
            let (point, wanted) = match (frame.choice, frame.kind) {
                (Choice::Forced, _) => {
                    frame.choice = Choice::Done;
                    return Some(frame.next);
                }
                (Choice::FoursAndBlocks, FOUR_KINDS) => {
                    let block = position.blocks(mover.other()).first_from(frame.next)?;
                    let threat = position.prospect(block, mover).threat;
                    // The fours have been tried, and the attacker has to keep threatening.
                    let keeps_pace = is_defender || threat >= Threat::Three;
                    (Some(block), threat < Threat::Four && keeps_pace)
                }
                (Choice::Done, _) | (Choice::Fours, FOUR_KINDS) => return None,
                (_, kind) => {
                    let threat = *KINDS.get(usize::from(kind))?;
                    let point = position.points(mover, threat).first_from(frame.next);
                    (
                        point,
                        point.is_some_and(|point| is_defender || self.follows_on(point, threat)),
                    )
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

    fn follows_on(&self, point: Point, threat: Threat) -> bool {
        let mut last_two = self.stack.iter().rev().skip(1).step_by(2).take(2);
        !self.plan.linked
            || self.stack.is_empty()
            || matches!(threat, Threat::FourThree | Threat::DoubleThree)
            || last_two.any(|frame| frame.played.link(point).is_some())
    }

    /// Each kind of plan keeps its failures apart from the others' and from alpha-beta's scores.
    fn key(&self) -> u64 {
        let Plan { attacker, threes, linked, .. } = self.plan;
        self.position.key(attacker) ^ scramble(1 << 20 | u64::from(threes) << 1 | u64::from(linked))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::{AnyEngine, Budget, Engine, EngineKind, Rule, Slot};

    /// Whether the attacker's search goes on winning against every legal reply, not just the ones
    /// that it thought of.
    fn holds(board: &Board, plan: Plan, memory: &mut [Slot]) -> bool {
        let (mut position, mut attack) = (Position::new(), Attack::default());
        let mut meter = Meter::new(Budget::UNLIMITED);
        position.follow(board, &mut meter);
        attack.search(&mut position, &mut Table(memory), &mut meter, plan) == Ok(Finding::Win) && {
            let (mut board, defender) = (board.clone(), plan.attacker.other());
            let verdict = board.play(attack.line()[0].cell(), plan.attacker);
            assert!(verdict.is_none_or(|verdict| verdict.winner() == Some(plan.attacker)));
            for reply in board.legal_cells(defender).filter(|_| verdict.is_none()) {
                let mut board = board.clone();
                assert_eq!(board.play(reply, defender), None);
                let (mut position, meter) = (Position::new(), &mut Meter::new(Budget::UNLIMITED));
                position.follow(&board, meter);
                let rest = attack.search(&mut position, &mut Table(memory), meter, plan);
                assert_eq!(rest, Ok(Finding::Win), "{reply} holds on {board:?}");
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
            let [fours, threes] = [Plan::vcf(side, 4), Plan::vct(side, 4)]
                .map(|plan| holds(&board, Plan { linked: false, ..plan }, &mut memory));
            wins_by_threes += usize::from(threes && !fours);
        }
        assert!(wins_by_threes >= 10, "{wins_by_threes}");
    }
}
