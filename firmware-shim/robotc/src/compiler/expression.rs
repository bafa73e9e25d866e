//! Names, indexing, assignment and the prefix operators.

use boardbench_robotc_syntax::{
    ast::{ExprKind, Expression, Parameter, Prefix},
    error::{CompileResult, too_deep},
    limits,
    operator::Operator,
    types::{Scalar, Type},
};

use super::{Access, Compiler, Place, Value, call::starts_array};
use crate::{
    bytecode::{Code, from_float},
    vm::intrinsics::{self, Intrinsic},
};

enum Resolved {
    Declared(Value),
    BuiltIn(Intrinsic),
}

impl Compiler {
    pub(super) fn expression(&mut self, expression: &Expression) -> CompileResult<Value> {
        self.at = expression.at;
        self.descend()?;
        let value = self.expression_kind(&expression.kind);
        self.depth -= 1;
        if let (Some(facts), Ok(value)) = (&mut self.facts, &value) {
            facts.record_expression(expression, &value.ty, value.as_constant());
        }
        value
    }

    /// Counts a level of nesting. The parser limits nesting too, but a default argument can call
    /// its own function.
    pub(super) fn descend(&mut self) -> CompileResult<()> {
        self.depth += 1;
        self.expressions += 1;
        if self.depth > 2 * limits::NESTING {
            return too_deep(self.at);
        }
        self.check_size()
    }

    fn expression_kind(&mut self, kind: &ExprKind) -> CompileResult<Value> {
        match kind {
            ExprKind::Integer(value) => self.folded(*value),
            ExprKind::Long(value) => {
                self.folded(*value).and_then(|value| self.cast(value, &Type::Scalar(Scalar::Long)))
            }
            ExprKind::Float(value) => Ok(Value::constant(Type::FLOAT, from_float(*value))),
            ExprKind::Character(value) => Ok(Value::constant(Type::CHAR, (*value).into())),
            ExprKind::Text(bytes) => self.literal(bytes),
            ExprKind::Name(name) => self.name(name),
            ExprKind::Prefix(prefix, operand) => self.prefix(*prefix, operand),
            ExprKind::Increment { operator, is_postfix, target } => {
                self.step(*operator, *is_postfix, target)
            }
            ExprKind::Chain(first, links) => self.chain(first, links),
            ExprKind::Logical { decisive, operands } => self.logical_value(*decisive, operands),
            ExprKind::Conditional(parts) => self.conditional(parts),
            ExprKind::Assign(operator, sides) => self.assign(*operator, sides),
            ExprKind::Sequence(parts) => {
                parts.iter().try_fold(Value::VOID, |_, part| self.expression(part))
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments),
            ExprKind::Index(parts) => self.index(parts),
            ExprKind::Field(record, name) => self.field(record, name),
            ExprKind::Cast(ty, operand) => self.explicit_cast(ty, operand),
            ExprKind::SizeOfType(ty) => self.written_type(ty).map(|ty| self.size_of(&ty)),
            ExprKind::List(_) => self.fail("braces can only give a variable its initial value"),
        }
    }

    /// Compiles an expression whose value is not used.
    pub(super) fn expression_statement(&mut self, expression: &Expression) -> CompileResult<()> {
        self.at = expression.at;
        match &expression.kind {
            ExprKind::Increment { operator, target, .. } => {
                self.step(*operator, false, target).map(drop)
            }
            // As a value a task's name is its number, but here it was meant to start the task.
            ExprKind::Name(name)
                if self.resolve(name).is_none() && self.task_number(name)?.is_some() =>
            {
                self.call(name, &[]).map(drop)
            }
            _ => self.expression(expression).map(drop),
        }
    }

    pub(super) fn number(&mut self, expression: &Expression) -> CompileResult<Value> {
        let value = self.expression(expression)?;
        self.at = expression.at;
        match value.ty {
            Type::Scalar(_) | Type::Void => self.load(value),
            _ => self.not_a_number(&value.ty),
        }
    }

    /// An integer constant, which wraps at 32 bits.
    pub(super) fn folded(&self, value: i64) -> CompileResult<Value> {
        if self.strict && i32::try_from(value).is_err() {
            return self.fail(format!("{value} does not fit `long`"));
        }
        Ok(Value::integer(value as i32))
    }

    /// Resolves a name. An exact match in any scope takes priority over a case-insensitive one.
    fn resolve(&mut self, name: &str) -> Option<Resolved> {
        let scopes = || self.scopes.iter().rev().map(|scope| &scope.values);
        if let Some(value) = scopes().find_map(|values| values.exact(name)) {
            return Some(Resolved::Declared(value.clone()));
        }
        let case_insensitive =
            scopes().find_map(|values| values.spelling(name).zip(values.find(name)));
        let built_in = intrinsics::find(name);
        let prefers_built_in =
            intrinsics::matches_exactly(name) && !matches!(built_in, Some(Intrinsic::Function(_)));
        let Some((spelling, value)) = case_insensitive.filter(|_| !prefers_built_in) else {
            return built_in.map(Resolved::BuiltIn);
        };
        let (message, value) = (format!("`{name}` is taken to mean `{spelling}`"), value.clone());
        self.warn(message);
        Some(Resolved::Declared(value))
    }

    fn name(&mut self, name: &str) -> CompileResult<Value> {
        match self.resolve(name) {
            Some(Resolved::Declared(value)) => Ok(value),
            Some(Resolved::BuiltIn(intrinsic)) => self.bare_intrinsic(name, intrinsic),
            None if self.overloads.find(name).is_some() => {
                if let Some(number) = self.task_number(name)? {
                    return Ok(number);
                }
                self.warn(format!("`{name}` has no `()`, and is taken to be a call"));
                self.call(name, &[])
            }
            None => self.undeclared(name, &[]),
        }
    }

    fn prefix(&mut self, prefix: Prefix, operand: &Expression) -> CompileResult<Value> {
        if let (Prefix::Negate, ExprKind::Integer(value)) = (prefix, &operand.kind) {
            return self.folded(-value);
        }
        let (at, start) = (self.at, self.code.ops.len());
        let value = self.expression(operand)?;
        self.at = at;
        match prefix {
            Prefix::Negate if value.ty == Type::FLOAT => {
                self.binary(Operator::Multiply, value, Value::integer(-1))
            }
            Prefix::Negate => self.binary(Operator::Subtract, Value::integer(0), value),
            Prefix::Complement => self.binary(Operator::Xor, value, Value::integer(-1)),
            Prefix::Not => {
                let value = self.load(value)?;
                self.binary(Operator::Equal, value, Value::integer(0))
            }
            Prefix::Dereference => self.dereference(value),
            Prefix::AddressOf if value.ty.depth() >= limits::TYPE_DEPTH => self
                .fail(format!("this pointer is over the limit of {} levels", limits::TYPE_DEPTH)),
            Prefix::AddressOf => self.address(&value),
            Prefix::SizeOf => {
                self.discard(start);
                Ok(self.size_of(&value.ty))
            }
        }
    }

    fn size_of(&self, ty: &Type) -> Value {
        let pattern = self.records.pattern(ty);
        let bytes: usize = pattern.iter().copied().map(Scalar::bytes).sum();
        Value::integer((self.records.slots(ty) / pattern.len() * bytes) as i32)
    }

    fn explicit_cast(&mut self, ty: &Parameter, operand: &Expression) -> CompileResult<Value> {
        let (at, ty) = (self.at, self.written_type(ty)?);
        let value = self.expression(operand)?;
        self.at = at;
        if starts_array(operand, &value, &ty) {
            return Ok(Value { ty, ..value });
        }
        self.cast_value(value, &ty)
    }

    pub(super) fn cast_value(&mut self, value: Value, ty: &Type) -> CompileResult<Value> {
        let is_variable = value.is_in_memory();
        if *ty == Type::Void {
            Ok(Value::VOID)
        } else if is_variable && value.access == Access::Writable && value.ty.matches(ty) {
            // It stays a variable, so that a reference can refer to it.
            Ok(Value { ty: ty.clone(), ..value })
        } else if ty.is_simple() {
            Ok(Value { access: Access::ReadOnly, ..self.cast(value, ty)? })
        } else {
            let copy = self.temporary(ty);
            self.store(&copy, value).map(|()| copy)
        }
    }

    pub(super) fn dereference(&mut self, pointer: Value) -> CompileResult<Value> {
        let Some(ty) = pointer.ty.element().filter(|ty| self.records.slots(ty) > 0).cloned() else {
            return self.fail(format!("{} points to no value", self.describe(&pointer.ty)));
        };
        let place = Place::Indirect(self.operand(pointer)?, 0);
        self.fresh = None;
        Ok(Value { ty, place, access: Access::Writable })
    }

    fn field(&mut self, record: &Expression, name: &str) -> CompileResult<Value> {
        let mut value = self.expression(record)?;
        if matches!(value.ty, Type::Pointer(_)) {
            value = self.dereference(value)?;
        }
        if let Type::Array(element, _) = &value.ty
            && matches!(**element, Type::Record(_))
        {
            let array = describe_array(record);
            self.warn(format!(
                "`{array}` is an array, so `{array}.{name}` means `{array}[0].{name}`"
            ));
            value = value.part((**element).clone(), 0);
        }
        match self.records.field(&value.ty, name) {
            Ok(field) => Ok(value.part(field.ty.clone(), field.offset)),
            Err(error) => self.fail(error.to_string()),
        }
    }

    fn index(&mut self, [array, index]: &[Expression; 2]) -> CompileResult<Value> {
        if let ExprKind::Name(name) = &array.kind {
            let index = std::slice::from_ref(index);
            match self.resolve(name) {
                Some(Resolved::BuiltIn(found)) => return self.call_intrinsic(name, found, index),
                None if self.overloads.find(name).is_none() => return self.undeclared(name, index),
                _ => {}
            }
        }
        let whole = self.expression(array)?;
        let Some(ty) = whole.ty.element().filter(|ty| self.records.slots(ty) > 0).cloned() else {
            return self.fail(format!("{} cannot be indexed", self.describe(&whole.ty)));
        };
        let stride = self.records.slots(&ty);
        let length = if whole.ty.is_simple() { 0 } else { self.records.slots(&whole.ty) / stride };
        let position = self.number(index)?;
        let position = self.cast(position, &Type::LONG)?;
        self.at = array.at;
        if let Some(known) =
            position.as_constant().filter(|known| (0..length as i32).contains(known))
        {
            return Ok(whole.part(ty, known as usize * stride));
        }
        let access = if whole.ty.is_simple() { Access::Writable } else { whole.access };
        let operands = [self.operand(whole)?, self.operand(position)?];
        self.code.array_names.insert(self.code.ops.len(), describe_array(array));
        let pointer = self.compute(Code::Index, ty.pointer(), operands, length << 16 | stride);
        Ok(Value { access, ..self.dereference(pointer)? })
    }

    fn writable(&mut self, target: &Expression) -> CompileResult<Value> {
        let value = self.expression(target)?;
        self.at = target.at;
        match (&target.kind, value.access) {
            (_, Access::Writable) => Ok(value),
            (ExprKind::Name(name), _) => self.fail(format!("`{name}` cannot be assigned to")),
            _ => self.fail("this cannot be assigned to"),
        }
    }

    fn assign(
        &mut self,
        operator: Option<Operator>,
        [target, source]: &[Expression; 2],
    ) -> CompileResult<Value> {
        let mut variable = self.writable(target)?;
        let mut value = self.expression(source)?;
        self.at = target.at;
        if let (Type::Array(element, _), Type::Scalar(_)) = (&variable.ty, &value.ty)
            && matches!(**element, Type::Scalar(_))
        {
            let array = describe_array(target);
            self.warn(format!("`{array}` is an array, so this assigns only to `{array}[0]`"));
            variable = variable.part((**element).clone(), 0);
        }
        if let Some(operator) = operator {
            value = self.binary(operator, variable.clone(), value)?;
        }
        if matches!(variable.place, Place::Property(..)) {
            // In `motor[a] = motor[b] = 50`, what is passed on is the 50, not a reading.
            value = self.convert(value, &variable.ty)?;
            return self.store(&variable, value.clone()).map(|()| value);
        }
        self.store(&variable, value).map(|()| variable)
    }

    fn step(
        &mut self,
        operator: Operator,
        is_postfix: bool,
        target: &Expression,
    ) -> CompileResult<Value> {
        let variable = self.writable(target)?;
        let mut result = variable.clone();
        if is_postfix {
            result = self.temporary(&variable.ty);
            self.store(&result, variable.clone())?;
        }
        let stepped = self.binary(operator, result.clone(), Value::integer(1))?;
        self.store(&variable, stepped)?;
        Ok(Value { access: Access::ReadOnly, ..result })
    }
}

/// How an exception names the array: `board[]` for a row of `board`.
fn describe_array(array: &Expression) -> String {
    match &array.kind {
        ExprKind::Name(name) => name.to_string(),
        ExprKind::Field(record, name) => format!("{}.{name}", describe_array(record)),
        ExprKind::Index(parts) => format!("{}[]", describe_array(&parts[0])),
        _ => "(...)".into(),
    }
}
