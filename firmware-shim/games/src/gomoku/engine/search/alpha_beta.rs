//! The tree search.

use super::{moves::Moves, weights::evaluate};
use crate::gomoku::{
    Stone,
    attack::{Attack, Finding, Plan},
    budget::{Meter, NODE_WORK, Spent},
    position::{Demand, Point, Position, Threat},
    table::{Bound, Entry, Table},
};

/// A win with the next move. Each move more is worth one less.
pub(super) const WIN: i32 = 30_000;
/// Beyond this, a score is a forced result.
pub(super) const DECIDED: i32 = 29_000;
/// The depth that a free move costs.
pub(super) const PLY: i32 = 4;
/// Bounds the call stack.
const MAX_HEIGHT: i32 = 40;

// These were tuned by games between near copies of the engine.
/// Moves tried at no depth. Each unit of depth adds one.
const WIDTH: i32 = 5;
/// For each unit of depth: a lead that is taken on trust, and a gap that no move is expected to close.
const SAFE_LEAD: i32 = 16;
const HOPELESS_GAP: i32 = 220;
const PASS_COST: i32 = 14;
const VCF_LENGTH: u8 = 8;

pub(super) struct AlphaBeta<'a, 'b> {
    pub position: &'a mut Position,
    pub attack: &'a mut Attack,
    pub table: Table<'a>,
    pub meter: &'a mut Meter<'b>,
}

/// What is asked of a position.
#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    pub mover: Stone,
    pub depth: i32,
    /// Moves from the root.
    pub height: i32,
    pub alpha: i32,
    pub beta: i32,
}

impl Node {
    fn child(self, depth: i32) -> Self {
        Self {
            mover: self.mover.other(),
            depth,
            height: self.height + 1,
            alpha: -self.beta,
            beta: -self.alpha,
        }
    }

    fn win_in(self, moves: i32) -> i32 {
        WIN - self.height - moves
    }
}

impl AlphaBeta<'_, '_> {
    fn score(&mut self, node: Node) -> Result<i32, Spent> {
        let demand = self.position.demand(node.mover);
        match demand {
            Demand::Five(_) => return Ok(node.win_in(1)),
            Demand::Lost => return Ok(-node.win_in(2)),
            Demand::OpenFour(_) => return Ok(node.win_in(3)),
            _ if node.height >= MAX_HEIGHT => return Ok(self.guess(node.mover)),
            Demand::Block(block) => return self.score_after(block, node, node.depth),
            _ if self.position.has_winning_fork(node.mover) => return Ok(node.win_in(5)),
            Demand::Defend | Demand::Nothing => {}
        }
        let key = self.position.key(node.mover);
        let known = self.table.get(key);
        if let Some(score) = known.and_then(|entry| recall(entry, node)) {
            return Ok(score);
        }
        let (guess, is_calm) = (self.guess(node.mover), demand == Demand::Nothing);
        let is_ahead = is_calm && guess >= node.beta && node.beta > -DECIDED;
        if is_ahead && guess >= node.beta + SAFE_LEAD * node.depth.max(0) {
            return Ok(guess);
        }
        if known.is_none()
            && let Some(moves) = self.vcf(node.mover)?
        {
            return Ok(node.win_in(moves));
        }
        let is_test = node.beta - node.alpha == 1;
        let is_hopeless =
            is_test && guess + HOPELESS_GAP * node.depth < node.alpha && node.alpha < DECIDED;
        if is_calm && (node.depth <= 0 || is_hopeless) {
            return Ok(guess);
        }
        if is_ahead && is_test && node.depth >= PLY {
            // A move is better than none, so if passing is good enough, so is the position.
            let passed = -self.score(node.child(node.depth * 3 / 4 - PASS_COST))?;
            if passed >= node.beta {
                return Ok(passed.min(DECIDED - 1));
            }
        }
        let (score, best) = self.best_move(node, demand, known.and_then(|entry| entry.best))?;
        self.table.put(key, remember(score, best, node));
        Ok(score)
    }

    fn best_move(
        &mut self,
        mut node: Node,
        demand: Demand,
        hint: Option<Point>,
    ) -> Result<(i32, Option<Point>), Spent> {
        let (mut moves, mut tried) = (Moves::new(hint), 0);
        let (mut best_score, mut best) = (-node.win_in(4), hint);
        while let Some(point) = moves.next(self.position, node.mover, demand, self.meter)? {
            // While every move loses, more are tried. Fours only put the loss off, in endless orders.
            let has_way_out = best_score > -DECIDED;
            let last_depth_for_fours = if has_way_out { 0 } else { -2 * PLY - 1 };
            if has_way_out && tried >= WIDTH + node.depth.max(0) {
                break;
            } else if node.depth <= last_depth_for_fours && self.makes_four(point, node.mover) {
                continue;
            }
            let score = self.try_move(point, node, demand, tried)?;
            tried += 1;
            best_score = best_score.max(score);
            if score > node.alpha {
                (node.alpha, best) = (score, Some(point));
                if score >= node.beta || score > DECIDED {
                    break;
                }
            }
        }
        let has_no_move = tried == 0 && demand == Demand::Nothing;
        Ok((if has_no_move { 0 } else { best_score }, best))
    }

    /// Later moves get a shallow test first, and the full depth only if they pass it.
    pub(super) fn try_move(
        &mut self,
        point: Point,
        node: Node,
        demand: Demand,
        tried: i32,
    ) -> Result<i32, Spent> {
        let is_block = demand == Demand::Defend && !self.makes_four(point, node.mover);
        let depth = node.depth - if is_block { PLY / 2 } else { PLY };
        if tried > 0 {
            let test = Node { beta: node.alpha + 1, ..node };
            let reduction = ((tried + 1).ilog2() * (node.depth.max(1).ilog2() + 1)) as i32 * 7 / 8;
            let mut score = self.score_after(point, test, depth - reduction)?;
            if score > node.alpha && depth > 0 && score < DECIDED {
                score = self.score_after(point, test, depth)?;
            }
            if score <= node.alpha || score >= node.beta || score > DECIDED {
                return Ok(score);
            }
        }
        self.score_after(point, node, depth)
    }

    fn makes_four(&self, point: Point, mover: Stone) -> bool {
        self.position.prospect(point, mover).threat >= Threat::Four
    }

    fn score_after(&mut self, point: Point, node: Node, depth: i32) -> Result<i32, Spent> {
        self.meter.spend(NODE_WORK)?;
        self.position.place(point, node.mover);
        let score = self.score(node.child(depth));
        self.position.lift(point, node.mover);
        Ok(-score?)
    }

    fn guess(&self, mover: Stone) -> i32 {
        evaluate(self.position, mover).clamp(-DECIDED / 2, DECIDED / 2)
    }

    /// The moves to the five, if a short run of fours wins.
    fn vcf(&mut self, mover: Stone) -> Result<Option<i32>, Spent> {
        let promising =
            [Threat::FourPlus, Threat::FourThree].map(|threat| self.position.count(mover, threat));
        if promising == [0, 0] && !self.position.can_foul(mover.other()) {
            return Ok(None);
        }
        let plan = Plan::vcf(mover, VCF_LENGTH);
        let finding = self.attack.search(self.position, &mut self.table, self.meter, plan)?;
        Ok((finding == Finding::Win).then(|| self.attack.line().len() as i32 + 2))
    }
}

/// A forced result is stored as moves from its own position, since the root changes.
fn from_root(score: i32, height: i32) -> i32 {
    if score.abs() > DECIDED { score - score.signum() * height } else { score }
}

fn remember(score: i32, best: Option<Point>, node: Node) -> Entry {
    let bound = if score <= node.alpha {
        Bound::AtMost
    } else if score >= node.beta {
        Bound::AtLeast
    } else {
        Bound::Exact
    };
    Entry {
        depth: node.depth.clamp(0, 255) as u8,
        bound,
        score: from_root(score, -node.height) as i16,
        best,
    }
}

fn recall(entry: Entry, node: Node) -> Option<i32> {
    let score = from_root(entry.score.into(), node.height);
    let is_deep_enough = i32::from(entry.depth) >= node.depth;
    let settles = match entry.bound {
        Bound::AtLeast => score >= node.beta && (is_deep_enough || score > DECIDED),
        Bound::AtMost => score <= node.alpha && (is_deep_enough || score < -DECIDED),
        Bound::Exact => is_deep_enough || score.abs() > DECIDED,
    };
    settles.then_some(score)
}
