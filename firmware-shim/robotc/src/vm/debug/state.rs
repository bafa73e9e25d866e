//! What a debugger shows of one moment: the tasks, their calls and the variables.

use boardbench_robotc_syntax::types::Type;

use super::{Listing, Place};
use crate::{
    Global, Value,
    bytecode::Local,
    globals::add_parts,
    vm::{hot_loop::span, machine::Machine, tasks::Task},
};

/// A program at one moment.
#[derive(Debug, Clone, PartialEq)]
pub struct State {
    /// The tasks that are alive.
    pub tasks: Vec<TaskState>,
    /// The numbers and strings in the globals, simplest first.
    pub globals: Vec<Part>,
}

/// One task.
#[derive(Debug, Clone, PartialEq)]
pub struct TaskState {
    /// Its number, where `main` is 0.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// Whether its opcode is the next to run.
    pub is_running: bool,
    /// Its active calls in the program's own files, innermost first.
    pub calls: Vec<Call>,
}

/// An active call of a function, or a task's own body.
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    /// The function's name.
    pub function: String,
    /// The line that it is about to run, or is waiting in.
    pub place: Place,
    /// The number of active calls up to this one.
    pub depth: usize,
    /// The numbers and strings in the parameters and locals that are in scope.
    pub locals: Vec<Part>,
}

/// A number or a string in a variable.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// Its full name, such as `board[2][3]`.
    pub name: String,
    /// What it holds.
    pub value: Value,
    /// Where it is.
    pub variable: Global,
}

impl State {
    pub(super) fn new(machine: &Machine, listing: &Listing, time: u64) -> Self {
        let is_busy = machine.turn_left > 0 && machine.now < time + machine.opcode_cost;
        let live = machine.tasks.iter().enumerate().filter(|(_, task)| task.is_alive());
        let tasks = live.map(|(index, task)| {
            let is_running = is_busy && index == machine.current;
            let name = machine.program.0.code.routines[task.routine].name.clone();
            TaskState { index, name, is_running, calls: calls(machine, listing, task, is_running) }
        });
        let globals = read(machine, machine.program.all_globals(usize::MAX));
        Self { tasks: tasks.collect(), globals }
    }
}

fn calls(machine: &Machine, listing: &Listing, task: &Task, is_running: bool) -> Vec<Call> {
    let code = &machine.program.0.code;
    let (mut calls, mut frame) = (Vec::new(), task.frame);
    for ((index, call), op) in task.frames.iter().enumerate().rev().zip(task.stack()) {
        let depth = index + 1;
        let op = if is_running && depth == task.frames.len() { task.next_op } else { op };
        if let Some(place) = listing.places[op] {
            let mut parts = Vec::new();
            let in_scope: Vec<_> =
                code.locals.iter().filter(|local| local.ops.contains(&op)).collect();
            for (index, local) in in_scope.iter().enumerate() {
                if in_scope[index + 1..].iter().all(|inner| inner.name != local.name) {
                    add_local(machine, local, frame, &mut parts);
                }
            }
            let function = code.routines[call.routine].name.clone();
            calls.push(Call { function, place, depth, locals: read(machine, parts) });
        }
        frame = call.caller_frame;
    }
    calls
}

/// A reference shows what it refers to, and a pointer `p` shows `*p`. One that leads nowhere shows
/// its own value.
fn add_local(machine: &Machine, local: &Local, frame: u16, parts: &mut Vec<(String, Global)>) {
    let (records, slot) = (&machine.program.0.records, local.slot.address(frame));
    let follow =
        |address: usize, ty: &Type| span(machine.memory[address], records.slots(ty) as u32);
    let address = if local.is_reference { follow(slot, &local.ty) } else { Some(slot) };
    let (name, variable) = match (address, &local.ty) {
        (None, _) => (local.name.clone(), (slot, &Type::LONG)),
        (Some(address), Type::Pointer(target)) => match follow(address, target) {
            Some(pointed) => (format!("*{}", local.name), (pointed, &**target)),
            None => (local.name.clone(), (address, &Type::LONG)),
        },
        (Some(address), ty) => (local.name.clone(), (address, ty)),
    };
    add_parts(name, variable, records, parts);
}

fn read(machine: &Machine, parts: Vec<(String, Global)>) -> Vec<Part> {
    let part = |(name, variable): (String, Global)| Part {
        name,
        value: variable.read(&*machine.memory),
        variable,
    };
    parts.into_iter().map(part).collect()
}
