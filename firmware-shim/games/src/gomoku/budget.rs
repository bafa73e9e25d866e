//! Limits on a search, and the count of its work.

use core::fmt;

/// Units of work that putting a stone down and taking it back costs a search.
const NODE_WORK: u32 = 20;

/// How long a search may go on.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    work: u32,
    interrupt: Option<&'a dyn Fn() -> bool>,
}

impl Budget<'_> {
    /// As good as no limit: about 200 million nodes.
    pub const UNLIMITED: Budget<'static> = Budget::work(u32::MAX);

    /// So many of the units that [`Choice::work`](super::Choice::work) counts.
    pub const fn work(units: u32) -> Budget<'static> {
        Budget { work: units, interrupt: None }
    }

    /// The work of trying so many moves.
    pub const fn nodes(nodes: u32) -> Budget<'static> {
        Budget::work(nodes.saturating_mul(NODE_WORK))
    }

    /// Also stops once `interrupt` returns true. It is asked every hundred nodes or so.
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
