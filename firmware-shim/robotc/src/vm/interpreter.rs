//! Executing opcodes: calls, returns and intrinsics here, and the rest in the hot loop.

use boardbench_hal::nxt::SensorPort;

use super::{
    brick::Query,
    hot_loop::{self, span},
    intrinsics::Call,
    machine::{Machine, Pause},
};
use crate::bytecode::{Bytecode, Code};

impl Machine {
    /// Runs the current task for up to `budget` opcodes, or up to and including one that the hot
    /// loop cannot handle.
    #[inline(always)]
    pub(super) fn execute(&mut self, code: &Bytecode, budget: i64) -> Result<(), Pause> {
        let task = &mut self.tasks[self.current];
        let (frame, ports) = (task.frame, (&self.readings, &self.devices.motors));
        let left = hot_loop::run(
            &self.instructions,
            &mut self.memory,
            &ports,
            frame,
            &mut task.next_op,
            budget,
        );
        let at = task.next_op;
        task.in_intrinsic = false;
        if left == 0 {
            self.charge(budget);
            return Ok(());
        }
        let (op, done) = (&self.instructions[at], budget - left);
        let (operands, extra) = (op.operands(frame), op.extra);
        let a = self.memory[operands.a()];
        match op.code {
            Code::Call => {
                task.next_op += 1;
                self.charge(done + 1);
                let callee_frame = usize::from(frame) + usize::from(code.ops[at].to.offset);
                let entered = self.enter(code, self.current, extra as usize, callee_frame);
                entered.inspect_err(|_| self.tasks[self.current].next_op = at)
            }
            Code::Return | Code::ReturnValue => {
                if matches!(op.code, Code::ReturnValue) {
                    self.memory[usize::from(frame)] = a;
                }
                self.charge(done + 1);
                self.leave(self.current);
                Ok(())
            }
            Code::SensorValue if (0..4).contains(&a) => {
                self.charge(done);
                Err(Pause::Read(Query::Sensor(SensorPort::ALL[a as usize])))
            }
            Code::Intrinsic | Code::SensorValue | Code::RunState | Code::SetPower => {
                // This comes before the call, so that an intrinsic which restarts this task can
                // override it.
                (task.next_op, task.in_intrinsic) = (at + 1, true);
                self.charge(done);
                let (native, arguments) =
                    (self.natives[extra as usize], &code.sites[extra as usize].arguments);
                match native(&mut Call { machine: self, arguments, frame, site: extra }) {
                    Ok(result) => self.memory[operands.to()] = result,
                    Err(pause) => {
                        let task = &mut self.tasks[self.current];
                        (task.next_op, task.in_intrinsic) = (at, false);
                        return Err(pause);
                    }
                }
                self.charge(1);
                if self.commands.is_empty() { Ok(()) } else { Err(Pause::Commands) }
            }
            _ => {
                self.charge(done);
                Err(Pause::Exception(explain(code, at, a, self.memory[operands.b()])))
            }
        }
    }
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
