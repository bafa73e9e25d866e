//! Inspecting a run from outside.

use std::{cell::RefCell, rc::Rc, time::Duration};

use super::machine::Machine;
use crate::{Global, Location, PowerDown, Value, bytecode::START_UP};

/// A view of a run. It can be used whenever the run's future is not being polled, including after
/// the run has ended.
#[derive(Clone)]
pub struct Probe(pub(super) Rc<RefCell<Machine>>);

/// The time spent in a function or task. Overloads count as one.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionTime {
    /// The name as the program spells it.
    pub name: String,
    /// How often it was called or started.
    pub calls: u64,
    /// The cost of its own opcodes.
    pub own: Duration,
    /// The clock time from call to return, including waits, callees and other tasks' turns.
    /// Unfinished calls count up to now, and recursion counts once.
    pub total: Duration,
}

impl Probe {
    /// What a global holds now.
    pub fn read(&self, global: &Global) -> Value {
        global.read(&self.0.borrow().memory[..])
    }

    /// The state of the timer that switches the brick off.
    pub fn power_down(&self) -> PowerDown {
        self.0.borrow().devices.power_down
    }

    /// An entry for each of [`Program::function_names`](crate::Program::function_names).
    pub fn function_times(&self) -> Vec<FunctionTime> {
        let machine = self.0.borrow();
        let routines = &machine.program.0.code.routines;
        let mut profiles = machine.profiles.clone();
        profiles[machine.tasks[machine.current].running].opcodes += machine.unprofiled;
        for frame in machine.tasks.iter().flat_map(|task| &task.frames) {
            profiles[frame.routine].total += frame.elapsed(machine.now);
        }
        let time = |name: &str| {
            let all = routines.iter().zip(&profiles).skip(START_UP + 1);
            let named = || {
                all.clone().filter(|(routine, _)| routine.name == name).map(|(_, profile)| profile)
            };
            let opcodes: u64 = named().map(|profile| profile.opcodes).sum();
            FunctionTime {
                name: name.into(),
                calls: named().map(|profile| profile.calls).sum(),
                own: Duration::from_nanos(opcodes.saturating_mul(machine.opcode_cost)),
                total: Duration::from_nanos(named().map(|profile| profile.total).sum()),
            }
        };
        machine.program.function_names().into_iter().map(time).collect()
    }

    /// Each live task, and the line that it is running or waiting in.
    pub fn tasks(&self) -> Vec<(String, Location)> {
        let machine = self.0.borrow();
        let compiled = &machine.program.0;
        let live = machine.tasks.iter().filter(|task| task.is_alive());
        live.map(|task| {
            (compiled.code.routines[task.routine].name.clone(), compiled.locate(task.current_op()))
        })
        .collect()
    }
}
