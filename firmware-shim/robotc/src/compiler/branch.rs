//! Conditions: `&&`, `||`, `?:`, and comparisons fused with their jumps.

use super::{Compiler, Value, operator::wider};
use crate::{
    ast::{Expression, Form, Prefix},
    bytecode::{Code, Slot},
    error::Checked,
    operator::Operator,
    types::Type,
};

/// What a condition came to.
enum Test {
    /// Its truth is known, and no code was emitted.
    Known(bool),
    /// Jumps that have yet to be aimed.
    Jumps(Vec<usize>),
}

impl Compiler {
    /// Emits jumps that are taken if the condition's truth is `when`.
    pub(super) fn jump_if(&mut self, condition: &Expression, when: bool) -> Checked<Vec<usize>> {
        let top = self.top;
        let test = self.test(condition, when)?;
        self.top = top;
        Ok(self.jumps(test, when))
    }

    fn jumps(&mut self, test: Test, when: bool) -> Vec<usize> {
        match test {
            Test::Jumps(jumps) => jumps,
            Test::Known(truth) if truth == when => vec![self.emit_plain(Code::Jump, 0)],
            Test::Known(_) => Vec::new(),
        }
    }

    fn test(&mut self, condition: &Expression, when: bool) -> Checked<Test> {
        self.at = condition.at;
        self.descend()?;
        let test = match &condition.form {
            Form::Prefix(Prefix::Not, operand) => match self.test(operand, !when)? {
                Test::Known(truth) => Test::Known(!truth),
                jumps => jumps,
            },
            Form::Logical { decisive, operands } => self.test_logical(*decisive, operands, when)?,
            _ => self.test_value(condition, when)?,
        };
        self.depth -= 1;
        Ok(test)
    }

    fn test_value(&mut self, condition: &Expression, when: bool) -> Checked<Test> {
        let start = self.code.ops.len();
        let value = self.expression(condition)?;
        let value = self.cast(value, &Type::BOOL)?;
        if let Some(known) = value.known().filter(|_| self.code.ops.len() == start) {
            return Ok(Test::Known(known != 0));
        }
        if let Some(op) = self.producer(&value)
            && let Some((code, swapped)) = fused(op.code, when)
        {
            (op.code, op.a, op.b) = if swapped { (code, op.b, op.a) } else { (code, op.a, op.b) };
            return Ok(Test::Jumps(vec![self.label() - 1]));
        }
        let code = if when { Code::JumpIfNotEqual } else { Code::JumpIfEqual };
        let operands = [Slot::NONE, self.operand(value)?, self.pooled(0)];
        Ok(Test::Jumps(vec![self.emit(code, operands, 0)]))
    }

    fn test_logical(
        &mut self,
        decisive: bool,
        operands: &[Expression],
        when: bool,
    ) -> Checked<Test> {
        let (start, top) = (self.code.ops.len(), self.top);
        let (mut taken, mut passed) = (Vec::new(), Vec::new());
        // The truth of the whole, while every operand that matters has been a constant.
        let mut known = Some(!decisive);
        for (index, operand) in operands.iter().enumerate() {
            let on = if index + 1 == operands.len() { when } else { decisive };
            let test = self.test(operand, on)?;
            if known == Some(!decisive) {
                known = if let Test::Known(truth) = test { Some(truth) } else { None };
            }
            if on == when { &mut taken } else { &mut passed }.extend(self.jumps(test, on));
            self.top = top;
        }
        if let Some(truth) = known {
            self.discard(start);
            return Ok(Test::Known(truth));
        }
        self.land(passed);
        Ok(Test::Jumps(taken))
    }

    pub(super) fn logical_value(
        &mut self,
        decisive: bool,
        operands: &[Expression],
    ) -> Checked<Value> {
        let if_false = match self.test_logical(decisive, operands, false)? {
            Test::Known(truth) => return Ok(Value::constant(Type::BOOL, truth.into())),
            Test::Jumps(jumps) => jumps,
        };
        let (result, one) = (self.reserve(1), self.pooled(1));
        self.emit(Code::Move, [result, one, Slot::NONE], 0);
        let done = self.emit_plain(Code::Jump, 0);
        self.land(if_false);
        self.emit(Code::Clear, [result; 3], 1);
        self.land([done]);
        Ok(Value::result(Type::BOOL, result))
    }

    pub(super) fn conditional(&mut self, [condition, yes, no]: &[Expression; 3]) -> Checked<Value> {
        let start = self.code.ops.len();
        let test = self.test(condition, false)?;
        let known = if let Test::Known(truth) = test { Some(truth) } else { None };
        let (if_false, result) = (self.jumps(test, false), self.reserve(1));
        let (yes, first_move) = self.arm(yes, result)?;
        let done = self.emit_plain(Code::Jump, 0);
        self.land(if_false);
        let (no, second_move) = self.arm(no, result)?;
        self.land([done]);
        let ty = match (&yes.ty, &no.ty) {
            (Type::Void, _) | (_, Type::Void) => return Ok(Value::VOID),
            (one, other) if one == other => one.clone(),
            (Type::Scalar(_), Type::Scalar(_)) => wider(&yes.ty, &no.ty),
            (Type::Pointer(_), _) if no.ty != Type::FLOAT => yes.ty.clone(),
            (_, Type::Pointer(_)) if yes.ty != Type::FLOAT => no.ty.clone(),
            _ => return self.mismatch(&no.ty, &yes.ty),
        };
        let chosen = known.map(|truth| if truth { &yes } else { &no });
        let only_moves = self.code.ops.len() - start <= 3 + usize::from(known == Some(false));
        if let Some(chosen) = chosen.filter(|value| value.known().is_some() && only_moves) {
            self.discard(start);
            return self.cast(chosen.clone(), &ty);
        }
        for (value, op) in [(yes, first_move), (no, second_move)] {
            if ty == Type::FLOAT && value.ty != Type::FLOAT {
                self.code.ops[op].code = Code::ToFloat;
            }
        }
        Ok(Value::result(ty, result))
    }

    /// One side of `?:`, and its move into `result`, which may yet have to convert.
    fn arm(&mut self, expression: &Expression, result: Slot) -> Checked<(Value, usize)> {
        let value = self.expression(expression)?;
        if value.ty == Type::Void {
            return Ok((value, 0));
        }
        let value = self.load(value)?;
        let from = self.operand(value.clone())?;
        Ok((value, self.emit(Code::Move, [result, from, Slot::NONE], 0)))
    }
}

/// The jump for a comparison being `when`, and whether its operands change places.
fn fused(comparison: Code, when: bool) -> Option<(Code, bool)> {
    use Operator::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    let Code::Integer(operator) = comparison else { return None };
    Some(match (operator, when) {
        (Equal, true) | (NotEqual, false) => (Code::JumpIfEqual, false),
        (Equal, false) | (NotEqual, true) => (Code::JumpIfNotEqual, false),
        (Less, true) | (GreaterOrEqual, false) => (Code::JumpIfLess, false),
        (Less, false) | (GreaterOrEqual, true) => (Code::JumpIfLessOrEqual, true),
        (LessOrEqual, true) | (Greater, false) => (Code::JumpIfLessOrEqual, false),
        (LessOrEqual, false) | (Greater, true) => (Code::JumpIfLess, true),
        _ => return None,
    })
}
