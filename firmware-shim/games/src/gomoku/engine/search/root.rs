//! Chooses a move by iterative deepening. The last iteration can be cut off at any point.

use super::{
    alpha_beta::{AlphaBeta, DECIDED, Node, PLY, WIN},
    moves::Moves,
};
use crate::gomoku::{
    Budget, Stone,
    attack::{Outcome, Plan},
    budget::{Meter, NODE_WORK, OutOfBudget},
    position::{Point, Priority},
};

const ROOT_MOVES: usize = 40;
/// The number of moves tried at depth 0. Each unit of depth adds one.
const ROOT_WIDTH: i32 = 12;
const DEPTH_STEP: usize = 5;
const MAX_DEPTH: i32 = 30 * PLY;

/// The moves not yet known to lose, best first. The last one is never dropped.
type Shortlist = heapless::Vec<Point, ROOT_MOVES>;

impl AlphaBeta<'_, '_> {
    /// Picks a move, or returns `None` if the board is empty or no move is worth making.
    pub(super) fn decide(&mut self, side: Stone) -> Option<Point> {
        self.position.board().stones().next()?;
        let priority = self.position.priority(side);
        match priority {
            Priority::Five(point) | Priority::OpenFour(point) | Priority::Block(point) => {
                return Some(point);
            }
            Priority::Lost => return self.position.best_losing_move(side),
            Priority::Defend | Priority::Nothing => {}
        }
        let mut list = self.shortlist(side, priority);
        // Even if the budget runs out, the list has the best move so far first.
        let _ = self.deepen(&mut list, side, priority);
        list.first().copied().or_else(|| self.position.best_losing_move(side))
    }

    fn shortlist(&mut self, side: Stone, priority: Priority) -> Shortlist {
        // Ranking more moves than the budget could try would waste work.
        let room = (self.meter.left() / (6 * NODE_WORK)).clamp(8, ROOT_MOVES as u32);
        let (mut moves, mut needed) = (Moves::new(None), Meter::new(Budget::UNLIMITED));
        let next = || moves.next(self.position, side, priority, &mut needed).ok()?;
        let list = core::iter::from_fn(next).take(room as usize).collect();
        self.meter.add(needed.work());
        list
    }

    fn deepen(
        &mut self,
        list: &mut Shortlist,
        side: Stone,
        priority: Priority,
    ) -> Result<(), OutOfBudget> {
        let (mut fours, mut threats) = (Some(Plan::vcf(side, 2)), Some(Plan::vct(side, 3)));
        for depth in (PLY..=MAX_DEPTH).step_by(DEPTH_STEP) {
            // The allowance is a fraction of the work so far, because a time limit does not say how
            // much work remains.
            for plan in [&mut fours, &mut threats] {
                let allowance =
                    (self.meter.work() / 8).max(100 * NODE_WORK).min(self.meter.left() / 4);
                if let Some(point) = self.extend_threat_search(plan, allowance) {
                    list.clear();
                    list.extend([point]);
                    return Ok(());
                }
            }
            let root = Node { mover: side, depth, height: 0, alpha: -WIN, beta: WIN };
            if list.len() < 2 || self.rank(list, root, priority)?.abs() > DECIDED {
                break;
            }
        }
        Ok(())
    }

    /// Lengthens a threat search for as long as the allowance lasts. `plan` is updated to where the
    /// search resumes next time, or to `None` once it cannot win.
    fn extend_threat_search(&mut self, plan: &mut Option<Plan>, allowance: u32) -> Option<Point> {
        let Self { position, attack, table, meter } = self;
        meter.allow(allowance, |meter| {
            loop {
                let next = (*plan)?;
                *plan = match attack.search(position, table, meter, next).ok()? {
                    Outcome::Win => return attack.line().first().copied(),
                    Outcome::TooShort => Some(Plan {
                        threats: next.threats.checked_add(1 + next.threats / 6)?,
                        ..next
                    }),
                    Outcome::NoWin => None,
                };
            }
        })
    }

    /// Searches the list once, and returns the best score.
    fn rank(
        &mut self,
        list: &mut Shortlist,
        mut root: Node,
        priority: Priority,
    ) -> Result<i32, OutOfBudget> {
        let (mut next, mut best) = (0, -WIN);
        let mut longest = (-WIN, list[0]);
        while let Some(&point) = list.get(next) {
            if next as i32 >= ROOT_WIDTH + root.depth {
                break;
            }
            let score = self.try_move(point, root, priority, next as i32)?;
            if score < -DECIDED {
                list.remove(next);
                longest = longest.max((score, point));
                if list.is_empty() {
                    list.extend([longest.1]);
                    break;
                }
                continue;
            }
            if score > best {
                (best, root.alpha) = (score, score);
                list[..=next].rotate_right(1);
            }
            if score > DECIDED {
                break;
            }
            next += 1;
        }
        Ok(best)
    }
}
