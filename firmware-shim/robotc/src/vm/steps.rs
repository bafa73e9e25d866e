//! Running the statements of a test in a program: see [`Options::steps`](crate::Options::steps).

use super::machine::{Machine, Pause};
use crate::{CallKind, Global, Probe, Value, bytecode::START_UP};

/// The opcodes that a step which takes no time may use. It is far more than any assignments need.
const AT_ONCE_MAX: usize = 1_000_000;

/// Why a step could not be run.
#[derive(Debug, thiserror::Error)]
pub enum StepError {
    /// It raised this exception.
    #[error("{0}")]
    Exception(String),
    /// It had to be done at once, and it waits or uses the brick.
    #[error("a value must not wait or use the brick")]
    TakesTime,
}

impl From<Pause> for StepError {
    fn from(pause: Pause) -> Self {
        match pause {
            Pause::Exception(message) => Self::Exception(message),
            _ => Self::TakesTime,
        }
    }
}

impl Probe {
    /// Keeps `main` from starting, so that steps can be [called](Self::call) in its place.
    pub fn hold_main(&self) {
        self.0.borrow_mut().is_main_held = true;
    }

    /// Whether `main` is held, and the program is still starting up or running a step.
    pub fn is_calling(&self) -> bool {
        let machine = self.0.borrow();
        machine.is_main_held && (!machine.has_started || machine.tasks[0].is_alive())
    }

    /// Starts a step in the place of `main`. It takes time as any code does.
    pub fn call(&self, step: usize) -> Result<(), StepError> {
        let machine = &mut *self.0.borrow_mut();
        machine.interrupt_history();
        let program = machine.program.clone();
        machine.called = program.0.step(step);
        machine.calls[CallKind::Wait.index()].clear();
        let Some(routine) = machine.called else { return Ok(()) };
        Ok(machine.enter(&program.0.code, 0, routine, machine.tasks[0].stack.start)?)
    }

    /// The value of the latest step that was called, once it has returned one.
    pub fn returned(&self) -> Option<Value> {
        let machine = self.0.borrow();
        let (address, ty) = machine.program.0.code.step_results.get(&machine.called?)?;
        let has_returned = !machine.tasks[0].is_alive() && !self.was_stopped();
        Some(Global::at(*address, ty).filter(|_| has_returned)?.read(&machine.memory[..]))
    }

    /// Whether the latest step that was called was stopped before it could return.
    pub fn was_stopped(&self) -> bool {
        !self.0.borrow().calls[CallKind::Wait.index()].is_empty()
    }

    /// Runs a step between two opcodes of the program, in no time.
    pub fn run_at_once(&self, step: usize) -> Result<(), StepError> {
        let machine = &mut *self.0.borrow_mut();
        let Some(routine) = machine.program.0.step(step) else { return Ok(()) };
        machine.interrupt_history();
        if machine.is_starting_up() {
            machine.early_steps.push(routine);
        }
        machine.run_at_once(routine)
    }
}

impl Machine {
    fn is_starting_up(&self) -> bool {
        !self.has_started || self.tasks[0].frames.iter().any(|frame| frame.routine == START_UP)
    }

    /// Runs the steps again that came before the globals' initial values, and so were undone.
    #[cold]
    pub(super) fn repeat_early_steps(&mut self) {
        if !self.is_starting_up() {
            for routine in std::mem::take(&mut self.early_steps) {
                // Any error was reported the first time.
                self.run_at_once(routine).ok();
            }
        }
    }

    fn run_at_once(&mut self, routine: usize) -> Result<(), StepError> {
        self.update_profile();
        let Self { current, now, turn_left, opcodes_to_boundary, has_ended, .. } = *self;
        let (main, ended_at) = (&self.tasks[0], self.calls[CallKind::Wait.index()].clone());
        let (depth, in_intrinsic) = (main.frames.len(), main.in_intrinsic);
        self.current = 0;
        let result = self.run_on_top_of_main(routine, depth);
        while self.tasks[0].frames.len() > depth {
            self.leave(0);
        }
        (self.current, self.now, self.has_ended) = (current, now, has_ended);
        (self.turn_left, self.opcodes_to_boundary) = (turn_left, opcodes_to_boundary);
        (self.tasks[0].in_intrinsic, self.calls[CallKind::Wait.index()]) = (in_intrinsic, ended_at);
        result
    }

    fn run_on_top_of_main(&mut self, routine: usize, depth: usize) -> Result<(), StepError> {
        let (program, main) = (self.program.clone(), &self.tasks[0]);
        let (code, wakes_at) = (&program.0.code, main.wakes_at);
        let frame = match depth {
            0 => main.stack.start,
            _ => usize::from(main.frame) + code.routines[main.running].frame_slots,
        };
        self.enter(code, 0, routine, frame)?;
        for _ in 0..AT_ONCE_MAX {
            if self.tasks[0].wakes_at != wakes_at {
                break;
            } else if self.tasks[0].frames.len() <= depth {
                return Ok(());
            }
            self.execute_traced(code)?;
        }
        Err(StepError::TakesTime)
    }
}
