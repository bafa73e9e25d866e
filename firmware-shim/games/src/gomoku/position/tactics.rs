//! What the threat points alone say about a position, with no move tried.

use super::{Point, Points, Position, Threat};
use crate::gomoku::{Stone, shape::Shape};

impl Position {
    /// Whether `stone` would make a four on either point, along the line that joins them.
    fn share_a_four(&self, stone: Stone, first: Point, second: Point) -> bool {
        let makes_four =
            |point, along: usize| self.prospect(point, stone).shapes[along] >= Shape::Four;
        first
            .link(second)
            .is_some_and(|along| makes_four(first, along) && makes_four(second, along))
    }

    /// Whether `mover`, with no four to block, has a double threat that no four can interrupt.
    pub(in crate::gomoku) fn has_winning_fork(&self, mover: Stone) -> bool {
        let other = mover.other();
        if self.count(mover, Threat::DoubleThree) > 0 && !self.can_make_four(other) {
            return true;
        }
        // For a side that can foul, whether its three is real is known only after the four is
        // played.
        self.count(mover, Threat::FourThree) > 0 && !self.can_foul(mover) && {
            let counters = self.points_from(other, Threat::Four);
            self.points(mover, Threat::FourThree).iter().any(|fork| {
                counters.iter().all(|block| block == fork || !self.share_a_four(mover, fork, block))
            })
        }
    }

    /// The points where a stone may stop every open four that `attacker` could make next.
    pub(in crate::gomoku) fn blocks(&self, attacker: Stone) -> Points {
        let stops = |block, four| block == four || self.share_a_four(attacker, block, four);
        let mut blocks =
            self.points_from(attacker, Threat::Four) | *self.points(attacker, Threat::Foul);
        for four in self.points(attacker, Threat::OpenFour).iter() {
            if self.is_legal(four, attacker) {
                blocks = blocks.iter().filter(|&block| stops(block, four)).collect();
            }
        }
        blocks
    }

    /// In a lost position, a point that at least stops one of the opponent's ways to win.
    pub(in crate::gomoku) fn best_losing_move(&self, mover: Stone) -> Option<Point> {
        let threats =
            [Threat::Five, Threat::OpenFour].map(|threat| *self.points(mover.other(), threat));
        threats.into_iter().flat_map(Points::iter).find(|&point| self.is_legal(point, mover))
    }

    /// The most urgent thing for the side to move to do.
    #[inline]
    pub(in crate::gomoku) fn priority(&self, mover: Stone) -> Priority {
        let other = mover.other();
        if let Some(five) = self.find(mover, Threat::Five) {
            Priority::Five(five)
        } else if let Some(block) = self.find(other, Threat::Five) {
            let can_block = self.count(other, Threat::Five) == 1 && self.is_legal(block, mover);
            if can_block { Priority::Block(block) } else { Priority::Lost }
        } else if let Some(four) = self.find(mover, Threat::OpenFour) {
            Priority::OpenFour(four)
        } else if self.find(other, Threat::OpenFour).is_some() {
            Priority::Defend
        } else {
            Priority::Nothing
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::gomoku) enum Priority {
    /// Win at once.
    Five(Point),
    /// The opponent makes five, whatever is played.
    Lost,
    /// Block the opponent's four, which is the only move.
    Block(Point),
    /// Win with the move after this first.
    OpenFour(Point),
    /// Make a four, or stop the opponent's open four.
    Defend,
    Nothing,
}
