//! Limits on a search, and the count of its work.

use core::fmt;

/// The units of work that a search is charged for placing a stone and taking it back.
pub(super) const NODE_WORK: u32 = 20;

/// How long a search may go on. The same budget gives the same move on any machine.
///
/// ```
/// use boardbench_games::gomoku::{Board, Budget, Engine, Search, Stone};
///
/// let mut board = Board::new(10).unwrap();
/// board.play(board.centre(), Stone::Black);
/// let choice = Search::brick().choose_within(&board, Stone::White, Budget::work(666)).unwrap();
/// assert!(choice.work <= 666);
/// ```
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    work: u32,
    interrupt: Option<&'a dyn Fn() -> bool>,
}

impl Budget<'_> {
    /// Effectively no limit: about 200 million nodes.
    pub const UNLIMITED: Budget<'static> = Budget::work(u32::MAX);

    /// A budget in the units that [`Choice::work`](super::Choice::work) counts.
    pub const fn work(units: u32) -> Budget<'static> {
        Budget { work: units, interrupt: None }
    }

    /// A budget for trying this many moves.
    pub const fn nodes(nodes: u32) -> Budget<'static> {
        Budget::work(nodes.saturating_mul(NODE_WORK))
    }

    /// Also stops once `interrupt` returns true. It is called about every hundred nodes.
    #[must_use]
    pub fn or_until(self, interrupt: &dyn Fn() -> bool) -> Budget<'_> {
        Budget { work: self.work, interrupt: Some(interrupt) }
    }
}

impl fmt::Debug for Budget<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget").field("work", &self.work).finish_non_exhaustive()
    }
}

/// The work between calls to the interrupt, which may be as slow as reading a clock.
const INTERRUPT_PERIOD: u32 = 100 * NODE_WORK;

/// The budget has run out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct OutOfBudget;

/// Counts work against a budget.
pub(super) struct Meter<'a> {
    budget: Budget<'a>,
    work: u32,
    next_interrupt_check: u32,
    interrupted: bool,
}

impl<'a> Meter<'a> {
    pub(super) fn new(budget: Budget<'a>) -> Self {
        Self { budget, work: 0, next_interrupt_check: 0, interrupted: false }
    }

    pub(super) fn work(&self) -> u32 {
        self.work
    }

    pub(super) fn left(&self) -> u32 {
        self.budget.work.saturating_sub(self.work)
    }

    /// Counts work that is done whatever the budget says.
    pub(super) fn add(&mut self, work: u32) {
        self.work = self.work.saturating_add(work);
    }

    /// Counts work that is about to be done, unless the budget has no room for it.
    #[inline]
    pub(super) fn spend(&mut self, work: u32) -> Result<(), OutOfBudget> {
        if self.work >= self.next_interrupt_check && !self.interrupted {
            self.next_interrupt_check = self.work.saturating_add(INTERRUPT_PERIOD);
            self.interrupted = self.budget.interrupt.is_some_and(|interrupt| interrupt());
        }
        if self.interrupted || work > self.left() {
            return Err(OutOfBudget);
        }
        self.work += work;
        Ok(())
    }

    /// Runs `task`, letting it use at most `work` of the remaining budget.
    pub(super) fn allow<T>(&mut self, work: u32, task: impl FnOnce(&mut Self) -> T) -> T {
        let total = self.budget.work;
        self.budget.work = total.min(self.work.saturating_add(work));
        let result = task(self);
        self.budget.work = total;
        result
    }
}
