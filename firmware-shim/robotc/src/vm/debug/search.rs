//! Looking through a history for the next or the last moment at which to stop.

use std::{collections::BTreeSet, ops::Range};

use boardbench_hal::Instant;

use super::{History, Listing, Place, replay::Player};
use crate::{
    Global, Value,
    bytecode::{Bytecode, Code},
    vm::machine::{Machine, Pause},
};

/// Which way to look.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Towards the end of the run.
    Forward,
    /// Towards its start.
    Back,
}

/// Where to stop. A depth is the number of a task's active calls, counting the task itself.
#[derive(Debug, Clone)]
pub enum Goal {
    /// At the start of any line of this task, or of a round of a loop that is all on one line.
    AnyLine(usize),
    /// At the start of a line.
    Line {
        /// The task that runs it.
        task: usize,
        /// The greatest depth at which to stop.
        depth: usize,
    },
    /// Anywhere in a caller. Going back, that is the call.
    Caller {
        /// The task that runs it.
        task: usize,
        /// The depth of the call that is to be left.
        depth: usize,
    },
    /// At the start of any of these lines, in any task.
    Breakpoints(BTreeSet<Place>),
    /// Just before a write to this variable.
    Write(Global),
    /// Anywhere in a line that these calls led to. Each is a file's index and a line's number,
    /// and the line itself comes first.
    Calls(Vec<(usize, u32)>),
}

/// Where a search has ended.
#[derive(Debug, Clone, PartialEq)]
pub struct Stop {
    /// When the opcode starts.
    pub time: Instant,
    /// The task that runs it.
    pub task: usize,
    /// What it writes, if a write was looked for.
    pub written: Option<Value>,
}

/// How a search stands.
#[derive(Debug, Clone, PartialEq)]
pub enum Progress {
    /// There is more to look through.
    Searching,
    /// It has ended here.
    Found(Stop),
    /// There is no such moment.
    NotFound,
}

/// A search that is done a few milliseconds at a time, so that a window can go on drawing.
pub struct Search {
    goal: Goal,
    direction: Direction,
    /// The times that have yet to be looked through.
    left: Range<u64>,
}

impl Search {
    /// Looks for the nearest stop on one side of `from`.
    pub fn new(goal: Goal, direction: Direction, from: Instant) -> Self {
        let left = match direction {
            Direction::Forward => from.nanos().saturating_add(1)..u64::MAX,
            Direction::Back => 0..from.nanos(),
        };
        Self { goal, direction, left }
    }

    /// Ignores what comes after `time`.
    pub fn until(mut self, time: Instant) -> Self {
        self.left.end = self.left.end.min(time.nanos().saturating_add(1));
        self
    }

    /// Searches to the end.
    pub fn finish(mut self, history: &History) -> Option<Stop> {
        loop {
            match self.advance(history) {
                Progress::Searching => {}
                Progress::Found(stop) => return Some(stop),
                Progress::NotFound => return None,
            }
        }
    }

    /// Looks through one more segment. A search forward can go on once the history has grown.
    pub fn advance(&mut self, history: &History) -> Progress {
        let first = history.segments.first().map_or(u64::MAX, |segment| segment.start.now);
        let left = self.left.start.max(first)..self.left.end.min(history.end().nanos());
        if left.is_empty() {
            return Progress::NotFound;
        }
        let is_forward = self.direction == Direction::Forward;
        let index = history.segment_at(if is_forward { left.start } else { left.end - 1 });
        let (start, next) = (&history.segments[index].start, history.segments.get(index + 1));
        let span = left.start.max(start.now)..left.end.min(history.segment_end(index));
        if is_forward {
            self.left.start = span.end;
        } else {
            self.left.end = span.start;
        }
        if next.is_some_and(|next| self.goal.cannot_be_between(start, &next.start)) {
            return Progress::Searching;
        }
        let player = Player::new(&history.segments[index]);
        self.scan(player, span, &history.listing).map_or(Progress::Searching, Progress::Found)
    }

    fn scan(&self, mut player: Player, span: Range<u64>, listing: &Listing) -> Option<Stop> {
        let (program, mut found) = (player.machine.program.clone(), None);
        let code = &program.0.code;
        player.run_to(span.start);
        while let Some(opcodes) = player.next_opcodes(span.end) {
            let machine = &mut player.machine;
            let (time, task) = (Instant::from_nanos(machine.now), machine.current);
            let result = if let Goal::Write(variable) = &self.goal {
                let (is_written, result) = machine.execute_watching(code, variable.slots());
                if is_written {
                    found =
                        Some(Stop { time, task, written: Some(variable.read(&*machine.memory)) });
                }
                result
            } else if self.goal.is_elsewhere(machine) {
                let in_span = (span.end - machine.now).div_ceil(machine.opcode_cost);
                machine.execute(code, opcodes.min(in_span as i64))
            } else {
                if self.goal.is_met(machine, listing) {
                    found = Some(Stop { time, task, written: None });
                }
                machine.execute(code, 1)
            };
            if found.is_some() && self.direction == Direction::Forward {
                break;
            } else if let Err(pause) = result {
                player.resume(pause);
            }
        }
        found
    }
}

impl Goal {
    /// The task to stop in and the greatest depth, for a goal that has them.
    fn limits(&self) -> Option<(usize, usize)> {
        match *self {
            Self::AnyLine(task) => Some((task, usize::MAX)),
            Self::Line { task, depth } => Some((task, depth)),
            Self::Caller { task, depth } => Some((task, depth.saturating_sub(1))),
            _ => None,
        }
    }

    /// Whether it cannot be met until the running task calls, returns or loses its turn.
    #[inline]
    fn is_elsewhere(&self, machine: &Machine) -> bool {
        self.limits().is_some_and(|(task, depth)| {
            machine.current != task || machine.tasks[task].frames.len() > depth
        })
    }

    /// Whether its task was in one wait, or in one call that is too deep, all the time.
    fn cannot_be_between(&self, start: &Machine, end: &Machine) -> bool {
        let Some((task, depth)) = self.limits() else { return false };
        let [before, after] = [start, end].map(|machine| {
            let task = &machine.tasks[task];
            [task.wakes_at, task.frames.get(depth).and_then(|call| call.entered)]
        });
        before.iter().zip(after).any(|(before, after)| before.is_some() && *before == after)
    }

    #[inline]
    fn is_met(&self, machine: &Machine, listing: &Listing) -> bool {
        let task = &machine.tasks[machine.current];
        let Some(place) = listing.places[task.next_op] else { return false };
        let begins_round = listing.begins_round[task.next_op];
        match self {
            Self::AnyLine(_) => begins_round,
            Self::Line { .. } => listing.begins_line[task.next_op],
            Self::Caller { .. } => true,
            Self::Breakpoints(lines) => begins_round && lines.contains(&place),
            Self::Write(_) => false,
            Self::Calls(calls) => {
                let callers = task.stack().skip(1).filter_map(|op| listing.places[op]);
                let lines = [place].into_iter().chain(callers).take(calls.len());
                lines
                    .map(|place| (place.file, listing.line(place).number))
                    .eq(calls.iter().copied())
            }
        }
    }
}

impl Machine {
    /// Runs one opcode, and says whether it wrote to any of these slots.
    fn execute_watching(
        &mut self,
        code: &Bytecode,
        slots: Range<usize>,
    ) -> (bool, Result<(), Pause>) {
        let at = self.tasks[self.current].next_op;
        // An intrinsic may write through any pointer, so only a change gives it away.
        let before =
            (code.ops[at].code == Code::Intrinsic).then(|| self.memory[slots.clone()].to_vec());
        let target = self.target(code, at);
        let result = self.execute(code, 1);
        let is_written = target.start < slots.end && slots.start < target.end
            || before.is_some_and(|before| before != self.memory[slots]);
        (is_written && matches!(result, Ok(()) | Err(Pause::Commands)), result)
    }
}
