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
            _ if self.has_unstoppable_double_three(node.mover) => return Ok(node.win_in(5)),
            _ => {}
        }
        let key = self.position.key(node.mover);
        let known = self.table.get(key);
        if let Some(score) = known.and_then(|entry| recall(entry, node)) {
            return Ok(score);
        }
        let guess = self.guess(node.mover);
        let is_calm = demand == Demand::Nothing;
        if is_calm && guess >= node.beta + 40 * node.depth.max(0) && node.beta > -DECIDED {
            return Ok(guess);
        }
        if known.is_none()
            && let Some(moves) = self.vcf(node.mover)?
        {
            return Ok(node.win_in(moves));
        }
        let is_narrow = node.beta - node.alpha == 1;
        if is_calm
            && (node.depth <= 0
                || (is_narrow && guess + 150 * node.depth < node.alpha && node.alpha < DECIDED))
        {
            return Ok(guess);
        }
        if is_calm && is_narrow && node.depth >= 8 && guess >= node.beta && node.beta > -DECIDED {
            // No move is ever worse than none, so if passing is good enough, so is the position.
            let passed = -self.score(node.child(node.depth - 12 - node.depth / 4))?;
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
        let enough = 3 + node.depth.max(0) * 6 / 8;
        while let Some(point) = moves.next(self.position, node.mover, demand, self.meter)? {
            // While every move loses, all are tried.
            if best_score > -DECIDED {
                if tried >= enough {
                    break;
                } else if node.depth <= 0
                    && self.position.prospect(point, node.mover).threat >= Threat::Four
                {
                    continue;
                }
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
        let is_four = self.position.prospect(point, node.mover).threat >= Threat::Four;
        let is_block = demand == Demand::Defend && !is_four;
        let depth = node.depth - if is_block { 1 } else { PLY };
        if is_four && demand == Demand::Defend && node.depth < -8 {
            return Ok(-node.win_in(6));
        }
        if tried > 0 {
            let test = Node { beta: node.alpha + 1, ..node };
            let reduction = ((tried + 1).ilog2() * (node.depth.max(1).ilog2() + 1)) as i32 * 4 / 8;
            let mut score = self.score_after(point, test, depth - reduction)?;
            if score > node.alpha && reduction > 0 && depth > 0 && score < DECIDED {
                score = self.score_after(point, test, depth)?;
            }
            if score <= node.alpha || score >= node.beta || score > DECIDED {
                return Ok(score);
            }
        }
        self.score_after(point, node, depth)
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

    fn has_unstoppable_double_three(&self, mover: Stone) -> bool {
        self.position.count(mover, Threat::DoubleThree) > 0
            && !self.position.can_make_four(mover.other())
    }

    /// The moves to the five, if a short run of fours wins.
    fn vcf(&mut self, mover: Stone) -> Result<Option<i32>, Spent> {
        let promising =
            [Threat::FourPlus, Threat::FourThree].map(|threat| self.position.count(mover, threat));
        if promising == [0, 0] && !self.position.can_foul(mover.other()) {
            return Ok(None);
        }
        let plan = Plan::vcf(mover, 6 as u8);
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
