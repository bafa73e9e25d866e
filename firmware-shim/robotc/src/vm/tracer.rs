//! Following a run one opcode at a time, to count what runs and to see who writes to a global.

use std::{collections::BTreeMap, ops::Range};

use boardbench_hal::Instant;

use super::{
    CallSite,
    machine::{Machine, Pause},
};
use crate::{
    Coverage, Global, Probe, Value,
    bytecode::{Bytecode, Code},
};

/// A write to a traced global.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct GlobalWrite {
    /// The global's index among those given to [`Probe::trace`].
    pub global: usize,
    /// When it was written.
    pub time: Instant,
    /// What was written.
    pub value: Value,
    /// What wrote it.
    pub site: CallSite,
}

#[derive(Default, Clone)]
pub(super) struct Tracer {
    /// How often each op went on to the next, and how often it jumped.
    counts: Vec<[u64; 2]>,
    globals: Vec<Global>,
    /// The indices of the globals that each traced slot belongs to.
    owners: BTreeMap<usize, Vec<usize>>,
    /// The writes to the globals below this index are listed. The others keep only their last.
    listed: usize,
    writes: Vec<GlobalWrite>,
    unlisted: u64,
    last_writes: Vec<Option<GlobalWrite>>,
}

impl Probe {
    /// The most writes that [`writes`](Self::writes) lists.
    pub const WRITES_MAX: usize = 100_000;

    /// Starts counting opcodes and following writes, which makes the run slower and changes
    /// nothing in it. Every write to the first `listed` globals is kept, and the last to each.
    pub fn trace(&self, globals: Vec<Global>, listed: usize) {
        let machine = &mut *self.0.borrow_mut();
        let mut owners = BTreeMap::<_, Vec<_>>::new();
        for (index, global) in globals.iter().enumerate() {
            for slot in global.slots() {
                owners.entry(slot).or_default().push(index);
            }
        }
        machine.tracer = Some(Box::new(Tracer {
            counts: vec![[0; 2]; machine.instructions.len()],
            last_writes: vec![None; globals.len()],
            globals,
            owners,
            listed,
            ..Tracer::default()
        }));
    }

    /// The listed writes in order, and the number of further ones.
    pub fn writes(&self) -> (Vec<GlobalWrite>, u64) {
        let machine = self.0.borrow();
        machine
            .tracer
            .as_ref()
            .map(|tracer| (tracer.writes.clone(), tracer.unlisted))
            .unwrap_or_default()
    }

    /// The last write to the traced global of this index.
    pub fn last_write(&self, global: usize) -> Option<GlobalWrite> {
        self.0.borrow().tracer.as_ref()?.last_writes.get(global)?.clone()
    }

    /// What has run since [`trace`](Self::trace).
    pub fn coverage(&self) -> Coverage {
        let machine = self.0.borrow();
        let calls = machine.profiles.iter().map(|profile| profile.calls);
        let tracer = machine.tracer.as_ref();
        tracer
            .map(|tracer| Coverage::new(&machine.program.0, &tracer.counts, calls))
            .unwrap_or_default()
    }
}

impl Machine {
    /// Runs one opcode, and takes note of it.
    #[inline(never)]
    pub(super) fn execute_traced(&mut self, code: &Bytecode) -> Result<(), Pause> {
        let Some(mut tracer) = self.tracer.take() else { return self.execute(code, 1) };
        let (task, at) = (self.current, self.tasks[self.current].next_op);
        let (op, time) = (&code.ops[at], Instant::from_nanos(self.now));
        // An intrinsic may write through any pointer, so only a change gives it away.
        let before: Vec<_> = match op.code {
            Code::Intrinsic => {
                tracer.owners.keys().map(|&slot| (slot, self.memory[slot])).collect()
            }
            _ => Vec::new(),
        };
        let target = self.target(code, at);
        let result = self.execute(code, 1);
        // An op that waits for a reading is run again.
        if !matches!(result, Err(Pause::Read(_) | Pause::Until(_))) {
            let jumped = op.code.is_branch() && self.tasks[task].next_op != at + 1;
            tracer.counts[at][usize::from(jumped)] += 1;
        }
        if matches!(result, Ok(()) | Err(Pause::Commands)) && !tracer.owners.is_empty() {
            let changed = before.iter().filter(|&&(slot, held)| self.memory[slot] != held);
            let changed = changed.map(|(slot, _)| &tracer.owners[slot]);
            let owners = tracer.owners.range(target).map(|(_, owners)| owners).chain(changed);
            let mut written: Vec<_> = owners.flatten().copied().collect();
            written.sort_unstable();
            written.dedup();
            for global in written {
                let value = tracer.globals[global].read(&self.memory[..]);
                tracer.add(GlobalWrite { global, time, value, site: CallSite(at) });
            }
        }
        self.tracer = Some(tracer);
        result
    }

    /// The slots that the current task's op is about to write.
    pub(super) fn target(&self, code: &Bytecode, at: usize) -> Range<usize> {
        let (op, frame) = (&code.ops[at], self.tasks[self.current].frame);
        let (pointer, extra) =
            (self.memory[op.a.address(frame)] as u32 as usize, op.extra as usize);
        let (start, slots) = match op.code {
            Code::Store => (pointer + extra, 1),
            Code::Copy => (pointer, extra),
            Code::Clear => (op.to.address(frame), extra),
            _ => (op.to.address(frame), 1),
        };
        start..start + slots
    }
}

impl Tracer {
    fn add(&mut self, write: GlobalWrite) {
        if write.global < self.listed {
            if self.writes.len() < Probe::WRITES_MAX {
                self.writes.push(write.clone());
            } else {
                self.unlisted += 1;
            }
        }
        let global = write.global;
        self.last_writes[global] = Some(write);
    }
}
