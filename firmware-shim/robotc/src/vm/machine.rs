//! The state of a run, and its clock.

use std::sync::Arc;

use super::{
    CallKind, Timing,
    brick::{Command, Query, Readings},
    debug::Journal,
    hot_loop::{Instruction, Memory},
    intrinsics::{self, Devices, Native},
    tasks::{Profile, Task},
    tracer::Tracer,
};
use crate::{
    Program, RunError,
    bytecode::{Bytecode, MEMORY_SLOTS, START_UP},
};

/// One millisecond in nanoseconds, the unit of all times here.
pub(crate) const MILLISECOND: u64 = 1_000_000;
/// A long wait is taken in steps, so that the time that a probe sees is never far behind.
const SLEEP_MAX: u64 = 100 * MILLISECOND;

#[derive(Clone)]
pub(crate) struct Machine {
    pub(super) program: Program,
    pub(super) instructions: Arc<[Instruction]>,
    /// The implementation of each of the program's sites.
    pub(super) natives: Arc<[Native]>,
    pub(crate) memory: Box<Memory>,
    pub(crate) tasks: Vec<Task>,
    pub(crate) current: usize,
    pub(crate) hog: Option<usize>,
    /// Opcodes left in the current task's turn.
    pub(crate) turn_left: i64,
    pub(crate) slice: i64,
    pub(crate) display_opcodes: i64,
    pub(super) opcode_cost: u64,
    pub(crate) now: u64,
    pub(crate) started: u64,
    /// When the brick next changes.
    boundary: u64,
    /// The opcodes that can start before then.
    pub(super) opcodes_to_boundary: i64,
    /// No waiting task wakes before this.
    pub(super) next_wake: u64,
    pub(crate) has_ended: bool,
    pub(super) profiles: Vec<Profile>,
    /// The opcodes that have yet to be added to the running routine's profile.
    pub(super) unprofiled: u64,
    pub(crate) readings: Readings,
    pub(crate) commands: Vec<Command>,
    pub(crate) devices: Devices,
    /// The stack of the latest call of each kind, as ops.
    pub(super) calls: [Vec<usize>; CallKind::COUNT],
    pub(super) tracer: Option<Box<Tracer>>,
    pub(super) journal: Option<Box<Journal>>,
    pub(super) has_started: bool,
    /// Whether a test's steps run in the place of `main`.
    pub(super) is_main_held: bool,
    /// The routine of the latest such step.
    pub(super) called: Option<usize>,
    /// The routines of the steps that ran before the program had started up.
    pub(super) early_steps: Vec<usize>,
}

/// Why the machine has stopped running opcodes.
pub(crate) enum Pause {
    Commands,
    Until(u64),
    Read(Query),
    End,
    Exception(String),
}

impl Machine {
    pub(super) fn new(program: &Program, timing: &Timing, seed: u64) -> Self {
        let code = &program.0.code;
        let mut memory: Box<Memory> =
            vec![0; MEMORY_SLOTS].try_into().expect("the vector has the array's length");
        memory[..code.image.len()].copy_from_slice(&code.image);
        Self {
            program: program.clone(),
            instructions: code.ops.iter().map(Instruction::new).collect(),
            natives: code.sites.iter().map(intrinsics::link).collect(),
            memory,
            tasks: Task::all(code),
            current: 0,
            hog: None,
            turn_left: 0,
            slice: timing.slice.max(1).into(),
            display_opcodes: timing.display_opcodes.into(),
            opcode_cost: timing.opcode.as_nanos().clamp(1, 1_000_000_000) as u64,
            now: 0,
            started: 0,
            boundary: 0,
            opcodes_to_boundary: 0,
            next_wake: u64::MAX,
            has_ended: false,
            profiles: vec![Profile::default(); code.routines.len()],
            unprofiled: 0,
            readings: Readings::default(),
            commands: Vec::new(),
            calls: Default::default(),
            tracer: None,
            journal: None,
            has_started: false,
            is_main_held: false,
            called: None,
            early_steps: Vec::new(),
            devices: Devices::new(&program.0.config, timing.power_down_delay, seed),
        }
    }

    pub(super) fn start(&mut self, now: u64) -> Result<(), Pause> {
        self.tick(now);
        self.started = now;
        self.turn_left = self.slice;
        let program = self.program.clone();
        self.has_started = true;
        if self.is_main_held {
            self.tasks[0].frame = self.tasks[0].stack.start as u16;
        }
        let started = if self.is_main_held {
            0
        } else if program.0.config.starts_all_tasks {
            self.tasks.len()
        } else {
            1
        };
        for task in 0..started {
            self.start_task(task, Task::DEFAULT_PRIORITY)?;
        }
        self.enter(&program.0.code, 0, START_UP, self.tasks[0].frame.into())
    }

    /// Advances the clock to the brick's time, `now`.
    #[inline]
    pub(super) fn tick(&mut self, now: u64) {
        self.now = self.now.max(now);
        self.boundary = (self.now / MILLISECOND + 1).saturating_mul(MILLISECOND);
        self.opcodes_to_boundary =
            ((self.boundary - self.now) as u32).div_ceil(self.opcode_cost as u32).into();
        self.readings = Readings::default();
        if self.now >= self.next_wake {
            self.wake_tasks();
        }
    }

    /// Whole milliseconds since `main` started.
    pub(crate) fn milliseconds(&self) -> i64 {
        (self.now / MILLISECOND - self.started / MILLISECOND) as i64
    }

    /// Runs tasks until the brick is needed.
    pub(super) fn advance(&mut self, code: &Bytecode) -> Pause {
        loop {
            let result = match self.schedule() {
                Ok(opcodes) if self.tracer.is_none() => self.execute(code, opcodes),
                Ok(_) => self.execute_traced(code),
                Err(pause) => return pause,
            };
            if let Err(pause) = result {
                return pause;
            }
        }
    }

    /// Chooses the task that runs next, and returns how many opcodes it may run.
    #[inline(always)]
    pub(super) fn schedule(&mut self) -> Result<i64, Pause> {
        if self.has_ended {
            return Err(Pause::End);
        }
        if self.opcodes_to_boundary <= 0 {
            return Err(Pause::Until(self.now - self.now % MILLISECOND));
        }
        if self.turn_left <= 0 && !self.early_steps.is_empty() {
            self.repeat_early_steps();
        }
        if self.turn_left <= 0 && !self.next_turn() {
            // A test may call its next step at any moment.
            let sleep = if self.is_main_held { 0 } else { SLEEP_MAX };
            return Err(Pause::Until(self.next_wake.min(self.boundary.saturating_add(sleep))));
        }
        Ok(self.turn_left.min(self.opcodes_to_boundary))
    }

    /// Charges the current task for opcodes.
    #[inline]
    pub(crate) fn charge(&mut self, opcodes: i64) {
        self.now += opcodes as u64 * self.opcode_cost;
        self.turn_left -= opcodes;
        self.opcodes_to_boundary -= opcodes;
        self.unprofiled += opcodes as u64;
    }

    /// Credits the running routine with its opcodes. It must be called before another one runs.
    #[inline]
    pub(super) fn update_profile(&mut self) {
        self.profiles[self.tasks[self.current].running].opcodes +=
            std::mem::take(&mut self.unprofiled);
    }

    pub(super) fn exception(&mut self, message: String) -> RunError {
        if let Some(journal) = &mut self.journal {
            journal.has_raised = true;
        }
        self.remember(CallKind::Wait, usize::MAX);
        let (compiled, task) = (&self.program.0, &self.tasks[self.current]);
        let stack = compiled.describe(&self.calls[CallKind::Wait.index()]);
        RunError { message, task: compiled.code.routines[task.routine].name.clone(), stack }
    }
}
