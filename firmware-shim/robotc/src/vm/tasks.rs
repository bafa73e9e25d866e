//! Tasks, their call stacks, and whose turn it is.

use std::ops::Range;

use boardbench_robotc_syntax::limits;

use super::machine::{MILLISECOND, Machine, Pause};
use crate::{
    CallKind,
    bytecode::{Bytecode, MEMORY_SLOTS, Routine, START_UP},
};

#[derive(Clone)]
pub(crate) struct Task {
    pub(super) routine: usize,
    /// The routine of the innermost call.
    pub(super) running: usize,
    pub(super) next_op: usize,
    /// Whether the task is still inside the intrinsic before `next_op`.
    pub(super) in_intrinsic: bool,
    /// The address of the innermost call's locals.
    pub(super) frame: u16,
    /// The call stack, which is empty if the task is stopped.
    pub(super) frames: Vec<Frame>,
    /// How many calls of each routine are on the stack.
    open_calls: Vec<u16>,
    pub(super) stack: Range<usize>,
    pub(crate) priority: i32,
    pub(crate) wakes_at: Option<u64>,
    pub(crate) is_suspended: bool,
    /// When its last turn began.
    last_turn: u64,
}

#[derive(Clone)]
pub(super) struct Frame {
    pub(super) routine: usize,
    pub(super) return_op: usize,
    pub(super) caller_frame: u16,
    /// When the call began, or `None` if an outer call of the same routine already covers its time.
    pub(super) entered: Option<u64>,
}

#[derive(Default, Clone)]
pub(super) struct Profile {
    pub(super) calls: u64,
    pub(super) opcodes: u64,
    pub(super) total: u64,
}

impl Frame {
    pub(super) fn elapsed(&self, now: u64) -> u64 {
        self.entered.map_or(0, |entered| now - entered)
    }
}

impl Task {
    pub(crate) const DEFAULT_PRIORITY: i32 = 7;

    /// Creates all tasks. Each stack has room for the task's own locals, plus an equal part of the
    /// remaining memory.
    pub(super) fn all(code: &Bytecode) -> Vec<Self> {
        let own = |routine: &usize| code.routines[*routine].frame_slots;
        let taken = code.image.len() + code.tasks.iter().map(own).sum::<usize>();
        let spare_slots = MEMORY_SLOTS.saturating_sub(taken) / code.tasks.len();
        let mut end = code.image.len();
        let task = |routine: &usize| {
            let start = end;
            end = (start + own(routine) + spare_slots).min(MEMORY_SLOTS);
            Self {
                routine: *routine,
                running: *routine,
                next_op: 0,
                in_intrinsic: false,
                frame: 0,
                frames: Vec::new(),
                open_calls: vec![0; code.routines.len()],
                stack: start..end,
                priority: Self::DEFAULT_PRIORITY,
                wakes_at: None,
                is_suspended: false,
                last_turn: 0,
            }
        };
        code.tasks.iter().map(task).collect()
    }

    pub(crate) fn is_alive(&self) -> bool {
        !self.frames.is_empty()
    }

    fn is_ready(&self) -> bool {
        self.is_alive() && self.wakes_at.is_none() && !self.is_suspended
    }

    pub(super) fn current_op(&self) -> usize {
        self.next_op - usize::from(self.in_intrinsic)
    }
}

#[cold]
fn refuse_call(Routine { name, entry, .. }: &Routine) -> Pause {
    Pause::Exception(match entry {
        None => format!("`{name}` is never defined"),
        Some(_) => format!("stack overflow on calling {name}"),
    })
}

impl Machine {
    /// Starts a call whose locals begin at the address `frame`, returning to the task's next op.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        code: &Bytecode,
        task: usize,
        routine: usize,
        frame: usize,
    ) -> Result<(), Pause> {
        self.update_profile();
        let (task, callee) = (&mut self.tasks[task], &code.routines[routine]);
        let has_room =
            task.frames.len() < limits::CALL_DEPTH && frame + callee.frame_slots <= task.stack.end;
        let Some(entry) = callee.entry.filter(|_| has_room) else {
            return Err(refuse_call(callee));
        };
        task.frames.push(Frame {
            routine,
            return_op: task.next_op,
            caller_frame: task.frame,
            entered: (task.open_calls[routine] == 0).then_some(self.now),
        });
        task.open_calls[routine] += 1;
        (task.running, task.next_op, task.frame) = (routine, entry as usize, frame as u16);
        self.profiles[routine].calls += 1;
        Ok(())
    }

    /// Ends the innermost call. If that was the last one, the task ends too.
    #[inline(always)]
    pub(super) fn leave(&mut self, index: usize) {
        self.update_profile();
        let task = &mut self.tasks[index];
        let Some(frame) = task.frames.pop() else { return };
        task.open_calls[frame.routine] -= 1;
        self.profiles[frame.routine].total += frame.elapsed(self.now);
        let last_op = task.next_op;
        (task.next_op, task.frame) = (frame.return_op, frame.caller_frame);
        match task.frames.last() {
            Some(caller) => {
                task.running = caller.routine;
                if frame.routine == START_UP && !self.early_steps.is_empty() {
                    self.end_turn();
                }
            }
            None => {
                (task.wakes_at, task.is_suspended, task.in_intrinsic) = (None, false, false);
                if index == 0 && !self.is_main_held {
                    self.has_ended = true;
                    let ended_at = &mut self.calls[CallKind::Wait.index()];
                    if ended_at.is_empty() {
                        ended_at.push(last_op);
                    }
                }
                self.hog = self.hog.filter(|&hog| hog != index);
                if index == self.current {
                    self.end_turn();
                }
            }
        }
    }

    /// Starts a task, or restarts it if it is already running.
    pub(crate) fn start_task(&mut self, task: usize, priority: i32) -> Result<(), Pause> {
        self.stop_task(task);
        self.has_ended = false;
        self.calls[CallKind::Wait.index()].clear();
        self.tasks[task].priority = priority;
        let (program, Task { routine, stack, .. }) = (self.program.clone(), &self.tasks[task]);
        self.enter(&program.0.code, task, *routine, stack.start)?;
        self.yield_to_higher();
        Ok(())
    }

    pub(crate) fn stop_task(&mut self, task: usize) {
        if task == 0 && !self.has_ended {
            self.remember(CallKind::Wait, usize::MAX);
        }
        while self.tasks[task].is_alive() {
            self.leave(task);
        }
    }

    pub(crate) fn stop_all_tasks(&mut self) {
        if self.calls[CallKind::Wait.index()].is_empty() {
            self.remember(CallKind::Wait, usize::MAX);
        }
        for task in 0..self.tasks.len() {
            self.stop_task(task);
        }
    }

    /// Puts the current task to sleep. Waits count the brick's ticks, so the first millisecond may
    /// be short.
    pub(crate) fn wait(&mut self, milliseconds: i64) {
        if milliseconds > 0 {
            let wake = (self.now / MILLISECOND + milliseconds as u64).saturating_mul(MILLISECOND);
            self.tasks[self.current].wakes_at = Some(wake);
            self.next_wake = self.next_wake.min(wake);
        }
        self.end_turn();
    }

    pub(super) fn wake_tasks(&mut self) {
        self.next_wake = u64::MAX;
        for task in &mut self.tasks {
            match task.wakes_at {
                Some(wake) if wake > self.now => self.next_wake = self.next_wake.min(wake),
                _ => task.wakes_at = None,
            }
        }
        if self.turn_left > 0 {
            self.yield_to_higher();
        }
    }

    pub(crate) fn end_turn(&mut self) {
        self.turn_left = 0;
    }

    pub(crate) fn yield_to_higher(&mut self) {
        let priority = self.tasks[self.current].priority;
        let comes_first = |(index, task): (usize, &Task)| {
            let hogs = self.hog == Some(index) && index != self.current;
            task.is_ready() && (task.priority > priority || hogs)
        };
        if self.tasks.iter().enumerate().any(comes_first) {
            self.end_turn();
        }
    }

    /// Gives the turn to the next ready task of the highest priority. Returns false if none is
    /// ready.
    pub(super) fn next_turn(&mut self) -> bool {
        let chosen = self.ready_after(self.current).and_then(|next| {
            let priority = self.tasks[next].priority;
            if priority == self.tasks[self.current].priority {
                return Some(next);
            }
            // Each priority goes round by itself. Otherwise a task that often interrupts would
            // always hand over to the same neighbour.
            let peers = (0..self.tasks.len()).filter(|&task| self.tasks[task].priority == priority);
            self.ready_after(peers.max_by_key(|&task| self.tasks[task].last_turn)?)
        });
        let Some(next) = self.hog.filter(|&hog| self.tasks[hog].is_ready()).or(chosen) else {
            return false;
        };
        self.update_profile();
        (self.current, self.turn_left, self.tasks[next].last_turn) = (next, self.slice, self.now);
        true
    }

    /// The first ready task of the highest priority, going round from the one after `index`.
    #[inline]
    fn ready_after(&self, mut index: usize) -> Option<usize> {
        let (mut chosen, mut priority) = (None, i32::MIN);
        for _ in 0..self.tasks.len() {
            index = if index + 1 < self.tasks.len() { index + 1 } else { 0 };
            let task = &self.tasks[index];
            if task.is_ready() && task.priority > priority {
                (chosen, priority) = (Some(index), task.priority);
            }
        }
        chosen
    }
}
