//! The tree search.

use super::{moves::Moves, weights::evaluate};
use crate::gomoku::{
    Stone,
    attack::{Attack, Outcome, Plan},
    budget::{Meter, NODE_WORK, OutOfBudget},
    position::{Point, Position, Priority, Threat},
    table::{Bound, Entry, Table},
};

/// The score of a win on the next move. Each further move lowers it by one.
pub(super) const WIN: i32 = 30_000;
/// Beyond this, a score is a forced result.
pub(super) const DECIDED: i32 = 29_000;
/// The depth that an unforced move costs.
pub(super) const PLY: i32 = 4;
/// Bounds the call stack.
const MAX_HEIGHT: i32 = 40;

// These were tuned by games between near copies of the engine.
/// The number of moves tried at depth 0. Each unit of depth adds one.
const WIDTH: i32 = 5;
/// The margin for reverse futility pruning, per unit of depth: a lead this large is not searched.
const REVERSE_FUTILITY_MARGIN: i32 = 16;
/// The margin for futility pruning, per unit of depth: no move is expected to close this gap.
const FUTILITY_MARGIN: i32 = 220;
/// The depth reduction for a null move.
const NULL_MOVE_REDUCTION: i32 = 14;
const VCF_LENGTH: u8 = 8;

pub(super) struct AlphaBeta<'a, 'b> {
    pub position: &'a mut Position,
    pub attack: &'a mut Attack,
    pub table: Table<'a>,
    pub meter: &'a mut Meter<'b>,
}

/// The parameters for searching one position.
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
    fn score(&mut self, node: Node) -> Result<i32, OutOfBudget> {
        let priority = self.position.priority(node.mover);
        match priority {
            Priority::Five(_) => return Ok(node.win_in(1)),
            Priority::Lost => return Ok(-node.win_in(2)),
            Priority::OpenFour(_) => return Ok(node.win_in(3)),
            _ if node.height >= MAX_HEIGHT => return Ok(self.static_score(node.mover)),
            Priority::Block(block) => return self.score_after(block, node, node.depth),
            _ if self.position.has_winning_fork(node.mover) => return Ok(node.win_in(5)),
            Priority::Defend | Priority::Nothing => {}
        }
        let key = self.position.key(node.mover);
        let stored = self.table.get(key);
        if let Some(score) = stored.and_then(|entry| cutoff_score(entry, node)) {
            return Ok(score);
        }
        let (static_score, is_quiet) =
            (self.static_score(node.mover), priority == Priority::Nothing);
        let is_ahead = is_quiet && static_score >= node.beta && node.beta > -DECIDED;
        if is_ahead && static_score >= node.beta + REVERSE_FUTILITY_MARGIN * node.depth.max(0) {
            return Ok(static_score);
        }
        if stored.is_none()
            && let Some(moves) = self.vcf(node.mover)?
        {
            return Ok(node.win_in(moves));
        }
        let is_null_window = node.beta - node.alpha == 1;
        let is_futile = is_null_window
            && static_score + FUTILITY_MARGIN * node.depth < node.alpha
            && node.alpha < DECIDED;
        if is_quiet && (node.depth <= 0 || is_futile) {
            return Ok(static_score);
        }
        if is_ahead && is_null_window && node.depth >= PLY {
            // Null-move pruning: any move is better than none, so if passing is good enough, so is
            // the position.
            let null_move_score =
                -self.score(node.child(node.depth * 3 / 4 - NULL_MOVE_REDUCTION))?;
            if null_move_score >= node.beta {
                return Ok(null_move_score.min(DECIDED - 1));
            }
        }
        let (score, best) = self.best_move(node, priority, stored.and_then(|entry| entry.best))?;
        self.table.put(key, table_entry(score, best, node));
        Ok(score)
    }

    fn best_move(
        &mut self,
        mut node: Node,
        priority: Priority,
        hint: Option<Point>,
    ) -> Result<(i32, Option<Point>), OutOfBudget> {
        let (mut moves, mut tried) = (Moves::new(hint), 0);
        let (mut best_score, mut best) = (-node.win_in(4), hint);
        while let Some(point) = moves.next(self.position, node.mover, priority, self.meter)? {
            // While every move loses, more are tried. Fours only delay the loss, and can be played
            // in very many orders.
            let has_way_out = best_score > -DECIDED;
            let last_depth_for_fours = if has_way_out { 0 } else { -2 * PLY - 1 };
            if has_way_out && tried >= WIDTH + node.depth.max(0) {
                break;
            } else if node.depth <= last_depth_for_fours && self.makes_four(point, node.mover) {
                continue;
            }
            let score = self.try_move(point, node, priority, tried)?;
            tried += 1;
            best_score = best_score.max(score);
            if score > node.alpha {
                (node.alpha, best) = (score, Some(point));
                if score >= node.beta || score > DECIDED {
                    break;
                }
            }
        }
        let has_no_move = tried == 0 && priority == Priority::Nothing;
        Ok((if has_no_move { 0 } else { best_score }, best))
    }

    /// Scores a move. Later moves get a reduced null-window search first, and a full one only if
    /// they beat alpha.
    pub(super) fn try_move(
        &mut self,
        point: Point,
        node: Node,
        priority: Priority,
        tried: i32,
    ) -> Result<i32, OutOfBudget> {
        let is_block = priority == Priority::Defend && !self.makes_four(point, node.mover);
        let depth = node.depth - if is_block { PLY / 2 } else { PLY };
        if tried > 0 {
            let null_window = Node { beta: node.alpha + 1, ..node };
            let reduction = ((tried + 1).ilog2() * (node.depth.max(1).ilog2() + 1)) as i32 * 7 / 8;
            let mut score = self.score_after(point, null_window, depth - reduction)?;
            if score > node.alpha && depth > 0 && score < DECIDED {
                score = self.score_after(point, null_window, depth)?;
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

    fn score_after(&mut self, point: Point, node: Node, depth: i32) -> Result<i32, OutOfBudget> {
        self.meter.spend(NODE_WORK)?;
        self.position.place(point, node.mover);
        let score = self.score(node.child(depth));
        self.position.remove(point, node.mover);
        Ok(-score?)
    }

    fn static_score(&self, mover: Stone) -> i32 {
        evaluate(self.position, mover).clamp(-DECIDED / 2, DECIDED / 2)
    }

    /// The number of moves to a five, if a short sequence of fours wins.
    fn vcf(&mut self, mover: Stone) -> Result<Option<i32>, OutOfBudget> {
        let promising =
            [Threat::FourPlus, Threat::FourThree].map(|threat| self.position.count(mover, threat));
        if promising == [0, 0] && !self.position.can_foul(mover.other()) {
            return Ok(None);
        }
        let plan = Plan::vcf(mover, VCF_LENGTH);
        let outcome = self.attack.search(self.position, &mut self.table, self.meter, plan)?;
        Ok((outcome == Outcome::Win).then(|| self.attack.line().len() as i32 + 2))
    }
}

/// Converts a stored score to one relative to the root. A forced result is stored relative to its
/// own position, since the root changes.
fn from_root(score: i32, height: i32) -> i32 {
    if score.abs() > DECIDED { score - score.signum() * height } else { score }
}

fn table_entry(score: i32, best: Option<Point>, node: Node) -> Entry {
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

fn cutoff_score(entry: Entry, node: Node) -> Option<i32> {
    let score = from_root(entry.score.into(), node.height);
    let is_deep_enough = i32::from(entry.depth) >= node.depth;
    let is_cutoff = match entry.bound {
        Bound::AtLeast => score >= node.beta && (is_deep_enough || score > DECIDED),
        Bound::AtMost => score <= node.alpha && (is_deep_enough || score < -DECIDED),
        Bound::Exact => is_deep_enough || score.abs() > DECIDED,
    };
    is_cutoff.then_some(score)
}
