//! The choice of a move: ever deeper searches, of which the last can be cut off at any point.

use super::{
    alpha_beta::{AlphaBeta, DECIDED, Node, PLY, WIN},
    moves::Moves,
};
use crate::gomoku::{
    Budget, Stone,
    attack::{Finding, Plan},
    budget::{Meter, NODE_WORK, Spent},
    position::{Demand, Point},
};

const ROOT_MOVES: usize = 40;
/// Moves tried at no depth. Each unit of depth adds one.
const ROOT_WIDTH: i32 = 12;
const DEPTH_STEP: usize = 5;
const MAX_DEPTH: i32 = 30 * PLY;

/// The moves not yet known to lose, best first. The last one is never dropped.
type Shortlist = heapless::Vec<Point, ROOT_MOVES>;

impl AlphaBeta<'_, '_> {
    /// None if the board is empty or there is no move worth making.
    pub(super) fn decide(&mut self, side: Stone) -> Option<Point> {
        self.position.board().stones().next()?;
        let demand = self.position.demand(side);
        match demand {
            Demand::Five(point) | Demand::OpenFour(point) | Demand::Block(point) => {
                return Some(point);
            }
            Demand::Lost => return self.position.last_stand(side),
            Demand::Defend | Demand::Nothing => {}
        }
        let mut list = self.shortlist(side, demand);
        // However far it gets, the list has its best move first.
        let _ = self.deepen(&mut list, side, demand);
        list.first().copied().or_else(|| self.position.last_stand(side))
    }

    fn shortlist(&mut self, side: Stone, demand: Demand) -> Shortlist {
        // More moves than the budget could try would only cost work to rank.
        let room = (self.meter.left() / (6 * NODE_WORK)).clamp(8, ROOT_MOVES as u32);
        let (mut moves, mut needed) = (Moves::new(None), Meter::new(Budget::UNLIMITED));
        let next = || moves.next(self.position, side, demand, &mut needed).ok()?;
        let list = core::iter::from_fn(next).take(room as usize).collect();
        self.meter.add(needed.work());
        list
    }

    fn deepen(&mut self, list: &mut Shortlist, side: Stone, demand: Demand) -> Result<(), Spent> {
        let (mut fours, mut threats) = (Some(Plan::vcf(side, 2)), Some(Plan::vct(side, 3)));
        for depth in (PLY..=MAX_DEPTH).step_by(DEPTH_STEP) {
            // A share of the work so far, since a budget in time does not say how much is to come.
            for plan in [&mut fours, &mut threats] {
                let allowance =
                    (self.meter.work() / 8).max(100 * NODE_WORK).min(self.meter.left() / 4);
                if let Some(point) = self.press(plan, allowance) {
                    list.clear();
                    list.extend([point]);
                    return Ok(());
                }
            }
            let root = Node { mover: side, depth, height: 0, alpha: -WIN, beta: WIN };
            if list.len() < 2 || self.rank(list, root, demand)?.abs() > DECIDED {
                break;
            }
        }
        Ok(())
    }

    /// Lengthens a threat search for as long as the allowance lasts. `plan` is where it goes on
    /// next time, or none once it is hopeless.
    fn press(&mut self, plan: &mut Option<Plan>, allowance: u32) -> Option<Point> {
        let Self { position, attack, table, meter } = self;
        meter.allow(allowance, |meter| {
            loop {
                let next = (*plan)?;
                *plan = match attack.search(position, table, meter, next).ok()? {
                    Finding::Win => return attack.line().first().copied(),
                    Finding::TooShort => Some(Plan {
                        threats: next.threats.checked_add(1 + next.threats / 6)?,
                        ..next
                    }),
                    Finding::NoWin => None,
                };
            }
        })
    }

    /// Searches the list once, and returns the best score.
    fn rank(&mut self, list: &mut Shortlist, mut root: Node, demand: Demand) -> Result<i32, Spent> {
        let (mut next, mut best) = (0, -WIN);
        let mut longest = (-WIN, list[0]);
        while let Some(&point) = list.get(next) {
            if next as i32 >= ROOT_WIDTH + root.depth {
                break;
            }
            let score = self.try_move(point, root, demand, next as i32)?;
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
