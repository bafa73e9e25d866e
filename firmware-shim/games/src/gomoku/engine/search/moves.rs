//! Generates a position's moves, best first, a few at a time.

use super::weights::move_score;
use crate::gomoku::{
    Stone,
    budget::{Meter, OutOfBudget},
    position::{Point, Points, Position, Priority, Threat},
};

/// Most positions need no more, and a short list keeps the call stack small.
const BATCH: usize = 8;
/// Points that can be ranked for one unit of work.
const RANKED_PER_UNIT: u32 = 4;

/// A move's score in the high bits and its point in the low bits, so that no two are equal.
type Rank = i32;

pub(super) struct Moves {
    /// The best moves that have not been returned yet, worst first.
    batch: heapless::Vec<Rank, BATCH>,
    below: Option<Rank>,
    hint: Option<Point>,
    hint_given: bool,
}

impl Moves {
    /// `hint` is returned first, if it is a legal move.
    pub(super) fn new(hint: Option<Point>) -> Self {
        Self { batch: heapless::Vec::new(), below: Some(Rank::MAX), hint, hint_given: false }
    }

    /// The position must be the same each time.
    pub(super) fn next(
        &mut self,
        position: &Position,
        mover: Stone,
        priority: Priority,
        meter: &mut Meter,
    ) -> Result<Option<Point>, OutOfBudget> {
        if !core::mem::replace(&mut self.hint_given, true)
            && let Some(hint) = self.hint.filter(|hint| position.board().is_free(hint.cell()))
            && position.is_legal(hint, mover)
        {
            return Ok(Some(hint));
        }
        loop {
            if self.batch.is_empty() {
                let Some(below) = self.below else { return Ok(None) };
                let points = candidates(position, mover, priority);
                meter.spend(points.len().div_ceil(RANKED_PER_UNIT))?;
                self.refill(position, mover, points, below);
            }
            let Some(point) = self.batch.pop().map(|rank| Point(rank as u16)) else {
                return Ok(None);
            };
            if Some(point) != self.hint && position.is_legal(point, mover) {
                return Ok(Some(point));
            }
        }
    }

    fn refill(&mut self, position: &Position, mover: Stone, points: Points, below: Rank) {
        let mut best = [Rank::MIN; BATCH];
        for point in points.iter() {
            let rank = Rank::from(move_score(position, point, mover)) << 16 | Rank::from(point.0);
            if rank > best[0] && rank < below {
                // Insert the rank and drop the lowest. This avoids branches, which would be
                // unpredictable.
                for index in 0..BATCH {
                    best[index] = best[index].max(rank.min(*best.get(index + 1).unwrap_or(&rank)));
                }
            }
        }
        self.below = Some(best[0]).filter(|&least| least != Rank::MIN);
        self.batch.extend(best.into_iter().filter(|&rank| rank != Rank::MIN));
    }
}

fn candidates(position: &Position, mover: Stone, priority: Priority) -> Points {
    if priority == Priority::Defend {
        return position.blocks(mover.other()) | position.points_from(mover, Threat::Four);
    }
    let active = position.active_points();
    if active == Points::default() { position.points_from(mover, Threat::Foul) } else { active }
}
