//! Executing opcodes.

use boardbench_hal::nxt::SensorPort;

use super::{
    brick::{Query, Readings},
    intrinsics::{Call, Motors},
    machine::{Machine, Memory, Pause},
};
use crate::bytecode::{Bytecode, Code, FIRST_ADDRESS, MEMORY_SLOTS, Op, from_float, to_float};

impl Machine {
    /// Runs the current task for up to `budget` opcodes, or up to and including one that the hot
    /// loop cannot handle.
    #[inline]
    pub(super) fn execute(&mut self, code: &Bytecode, budget: i64) -> Result<(), Pause> {
        let task = &mut self.tasks[self.current];
        let (frame, ports) = (task.frame, (&self.readings, &self.devices.motors));
        let (at, left) = run_plain(&code.ops, &mut self.memory, ports, frame, task.next_op, budget);
        (task.next_op, task.in_intrinsic) = (at, false);
        self.charge(budget - left);
        if left == 0 {
            return Ok(());
        }
        let op = &code.ops[at];
        let (a, b) = (self.memory[op.a.address(frame)], self.memory[op.b.address(frame)]);
        match op.code {
            Code::Call => {
                self.charge(1);
                self.tasks[self.current].next_op += 1;
                let callee_frame = usize::from(frame) + usize::from(op.to.offset);
                let entered = self.enter(code, self.current, op.extra as usize, callee_frame);
                entered.inspect_err(|_| self.tasks[self.current].next_op = at)
            }
            Code::Return | Code::ReturnValue => {
                if op.code == Code::ReturnValue {
                    self.memory[usize::from(frame)] = a;
                }
                self.charge(1);
                self.leave(self.current);
                Ok(())
            }
            Code::SensorValue if (0..4).contains(&a) => {
                Err(Pause::Read(Query::Sensor(SensorPort::ALL[a as usize])))
            }
            Code::Intrinsic | Code::SensorValue | Code::RunState | Code::SetPower => {
                self.intrinsic(code, at, frame)
            }
            _ => Err(Pause::Exception(explain(code, at, a, b))),
        }
    }

    #[inline]
    fn intrinsic(&mut self, code: &Bytecode, at: usize, frame: u16) -> Result<(), Pause> {
        let op = &code.ops[at];
        let (site, native) = (&code.sites[op.extra as usize], self.natives[op.extra as usize]);
        let task = &mut self.tasks[self.current];
        // This comes before the call, so that an intrinsic which restarts this task can override
        // it.
        (task.next_op, task.in_intrinsic) = (at + 1, true);
        let mut call = Call { machine: self, arguments: &site.arguments, frame, site: op.extra };
        match native(&mut call) {
            Ok(result) => self.memory[op.to.address(frame)] = result,
            Err(pause) => {
                let task = &mut self.tasks[self.current];
                (task.next_op, task.in_intrinsic) = (at, false);
                return Err(pause);
            }
        }
        self.charge(1);
        if self.commands.is_empty() { Ok(()) } else { Err(Pause::Commands) }
    }
}

/// The hot loop. It stops at an op that it cannot finish, and returns that op and the remaining
/// budget.
#[inline(never)]
fn run_plain(
    ops: &[Op],
    memory: &mut Memory,
    (readings, motors): (&Readings, &Motors),
    frame: u16,
    mut at: usize,
    mut budget: i64,
) -> (usize, i64) {
    while budget > 0 {
        let op = &ops[at];
        let (a, b) = (memory[op.a.address(frame)], memory[op.b.address(frame)]);
        let narrow = |value: i32| {
            value.wrapping_shl(op.spare_bits.into()).wrapping_shr(op.spare_bits.into())
        };
        let (x, y) = (to_float(a), to_float(b));
        macro_rules! next_op {
            () => {{
                (at, budget) = (at + 1, budget - 1);
                continue;
            }};
        }
        macro_rules! jump_if {
            ($taken:expr) => {{
                if $taken {
                    (at, budget) = (op.extra as usize, budget - 1);
                    continue;
                }
                // A real branch: a conditional move would make each fetch wait for the compare.
                std::hint::cold_path();
                next_op!()
            }};
        }
        let result = match op.code {
            Code::Move => narrow(a),
            Code::Integer(operator) => match operator.apply_to_integers(a, b) {
                Some(exact) => narrow(exact as i32),
                None => break,
            },
            Code::Float(operator) if operator.is_comparison() => operator.compare(x, y).into(),
            Code::Float(operator) => match operator.apply_to_floats(x, y) {
                Some(result) => from_float(result),
                None => break,
            },
            Code::Absolute => narrow(a.wrapping_abs()),
            Code::ToFloat => from_float(a as f32),
            Code::ToInteger => (x as i32).max(b).min(op.extra as i32),
            Code::Jump => jump_if!(true),
            Code::JumpIfEqual => jump_if!(a == b),
            Code::JumpIfNotEqual => jump_if!(a != b),
            Code::JumpIfLess => jump_if!(a < b),
            Code::JumpIfLessOrEqual => jump_if!(a <= b),
            Code::AddressOf => op.a.address(frame) as i32,
            Code::Index => {
                let (length, stride) = (op.extra >> 16, op.extra as u16);
                if (length != 0 && b as u32 >= length) || span(a, 0).is_none() {
                    break;
                }
                a.saturating_add(b.saturating_mul(stride.into()))
            }
            Code::Load => match span(a, op.extra + 1) {
                Some(start) => memory[start + op.extra as usize],
                None => break,
            },
            Code::Store => {
                let Some(start) = span(a, op.extra + 1) else { break };
                memory[start + op.extra as usize] = b;
                next_op!()
            }
            Code::Copy => {
                let Some((to, from)) = span(a, op.extra).zip(span(b, op.extra)) else { break };
                memory.copy_within(from..from + op.extra as usize, to);
                next_op!()
            }
            Code::Clear => {
                memory[op.to.address(frame)..][..op.extra as usize].fill(0);
                next_op!()
            }
            Code::SensorValue => match readings.sensors.get(a as usize) {
                Some(Some(reading)) => reading.value.into(),
                _ => break,
            },
            Code::RunState => match motors.known_run_state(a, readings) {
                Some(state) => state,
                None => break,
            },
            Code::SetPower if motors.is_repeat(a, b) => next_op!(),
            Code::SetPower | Code::Intrinsic | Code::Call | Code::Return | Code::ReturnValue => {
                break;
            }
        };
        memory[op.to.address(frame)] = result;
        next_op!()
    }
    (at, budget)
}

/// The pointer as an address, if `slots` slots starting there are all in memory.
#[inline(always)]
pub(crate) fn span(pointer: i32, slots: u32) -> Option<usize> {
    let start = pointer as u32 as usize;
    (start >= FIRST_ADDRESS && start + slots as usize <= MEMORY_SLOTS).then_some(start)
}

pub(crate) fn bad_pointer(pointer: i32) -> String {
    if pointer == 0 { "a null pointer is used" } else { "a pointer leads outside memory" }.into()
}

/// The exception message for an op that the hot loop stopped at, whose operands were `a` and `b`.
#[cold]
fn explain(code: &Bytecode, at: usize, a: i32, b: i32) -> String {
    let op = &code.ops[at];
    match op.code {
        Code::Integer(operator) if operator.is_shift() => {
            format!("shift count {b} is outside 0 to 31")
        }
        Code::Index if span(a, 0).is_some() => {
            let name = code.array_names.get(&at).map_or("", String::as_str);
            format!("array index {b} is outside {name}[{}]", op.extra >> 16)
        }
        Code::Copy if b == 0 => bad_pointer(b),
        Code::Index | Code::Load | Code::Store | Code::Copy => bad_pointer(a),
        _ => "division by zero".into(),
    }
}
