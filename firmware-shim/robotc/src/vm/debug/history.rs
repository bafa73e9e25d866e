//! Recording a run, so that any moment of it can be reached again.

use std::sync::Arc;

use boardbench_hal::Instant;

use super::Listing;
use crate::{
    Probe,
    vm::{
        brick::{Answer, Query},
        machine::{MILLISECOND, Machine},
    },
};

/// A segment has about this many opcodes, so that it is replayed in a few milliseconds.
const SEGMENT_OPCODES: u64 = 1_000_000;
const SEGMENT_NANOS: [u64; 2] = [4_000 * MILLISECOND, 10_000 * MILLISECOND];
/// Each segment holds a copy of the memory, so this many take about 500 MB.
const SEGMENTS_MAX: usize = 1500;

/// A stretch of a run: the machine at its start, and what the brick told it.
#[derive(Clone)]
pub(super) struct Segment {
    pub start: Arc<Machine>,
    /// The answers that differ from the last one to the same query, each with its reply's number.
    pub answers: Vec<(u32, Answer)>,
    /// The waits that took longer than was asked, by their replies' numbers, and by how much.
    pub delays: Vec<(u32, u64)>,
    /// The number of answers and of waits.
    pub replies: u32,
}

/// A history that is being written.
#[derive(Clone)]
pub(in crate::vm) struct Journal {
    listing: Arc<Listing>,
    closed: Vec<Arc<Segment>>,
    open: Option<Segment>,
    latest: LatestAnswers,
    /// When the next segment begins.
    due: u64,
    /// When the history reached its limit, if it has.
    cut_at: Option<u64>,
    /// Whether the next opcode has raised an exception. It takes no time, but is part of the history.
    pub(in crate::vm) has_raised: bool,
}

/// The last answer to each query. A program asks only a few kinds.
#[derive(Clone, Default)]
pub(super) struct LatestAnswers(Vec<(Query, Answer)>);

/// A run so far, in which any moment can be reached. Clones share most of it.
#[derive(Clone)]
pub struct History {
    pub(super) listing: Arc<Listing>,
    pub(super) segments: Vec<Arc<Segment>>,
    end: u64,
    is_cut: bool,
}

impl LatestAnswers {
    pub(super) fn get(&self, query: Query) -> Option<&Answer> {
        self.0.iter().find(|(asked, _)| *asked == query).map(|(_, answer)| answer)
    }

    pub(super) fn set(&mut self, query: Query, answer: Answer) {
        self.0.retain(|(asked, _)| *asked != query);
        self.0.push((query, answer));
    }
}

impl Journal {
    #[inline(never)]
    pub(in crate::vm) fn add_answer(&mut self, query: Query, answer: Answer) {
        let Some(segment) = &mut self.open else { return };
        if self.latest.get(query) != Some(&answer) {
            segment.answers.push((segment.replies, answer.clone()));
            self.latest.set(query, answer);
        }
        segment.replies += 1;
    }

    pub(in crate::vm) fn add_wake(&mut self, delay: u64) {
        let Some(segment) = &mut self.open else { return };
        if delay > 0 {
            segment.delays.push((segment.replies, delay));
        }
        segment.replies += 1;
    }
}

impl Machine {
    /// Begins a new segment, if one is due.
    #[inline]
    pub(in crate::vm) fn keep_checkpoint(&mut self) {
        if self.journal.as_ref().is_some_and(|journal| self.now >= journal.due) {
            self.begin_segment();
        }
    }

    #[cold]
    fn begin_segment(&mut self) {
        let Some(mut journal) = self.journal.take() else { return };
        journal.closed.extend(journal.open.take().map(Arc::new));
        if journal.closed.len() < SEGMENTS_MAX {
            let start = Arc::new(self.clone());
            journal.open =
                Some(Segment { start, answers: Vec::new(), delays: Vec::new(), replies: 0 });
            let [least, most] = SEGMENT_NANOS;
            journal.due = self.now + (SEGMENT_OPCODES * self.opcode_cost).clamp(least, most);
            journal.latest = LatestAnswers::default();
        } else {
            journal.cut_at.get_or_insert(self.now);
            journal.due = u64::MAX;
        }
        self.journal = Some(journal);
    }

    /// Ends the segment, because a test is about to change the machine in a way that no replay
    /// would repeat.
    pub(in crate::vm) fn interrupt_history(&mut self) {
        if let Some(journal) = &mut self.journal {
            journal.due = 0;
        }
    }
}

impl Probe {
    /// Starts to keep the run's [history](Self::history), which changes nothing in the run.
    pub fn keep_history(&self) {
        let machine = &mut *self.0.borrow_mut();
        machine.journal = Some(Box::new(Journal {
            listing: Arc::new(Listing::new(&machine.program.0)),
            closed: Vec::new(),
            open: None,
            latest: LatestAnswers::default(),
            due: 0,
            cut_at: None,
            has_raised: false,
        }));
    }

    /// The run since [`keep_history`](Self::keep_history).
    pub fn history(&self) -> Option<History> {
        let machine = self.0.borrow();
        let Journal { listing, closed, open, cut_at, has_raised, .. } =
            machine.journal.as_deref()?;
        Some(History {
            listing: listing.clone(),
            segments: closed.iter().cloned().chain(open.clone().map(Arc::new)).collect(),
            end: cut_at.unwrap_or(machine.now + u64::from(*has_raised)),
            is_cut: cut_at.is_some(),
        })
    }
}

impl History {
    /// The program's source.
    pub fn listing(&self) -> &Listing {
        &self.listing
    }

    /// The time up to which it is known what the program did.
    pub fn end(&self) -> Instant {
        Instant::from_nanos(self.end)
    }

    /// Whether it ends at its limit, though the run went on.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// The index of the segment that has this time, or else of the first.
    pub(super) fn segment_at(&self, nanos: u64) -> usize {
        self.segments.partition_point(|segment| segment.start.now <= nanos).saturating_sub(1)
    }

    /// When a segment's last opcode has started.
    pub(super) fn segment_end(&self, index: usize) -> u64 {
        self.segments.get(index + 1).map_or(self.end, |next| next.start.now)
    }
}
