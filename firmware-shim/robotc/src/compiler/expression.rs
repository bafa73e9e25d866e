//! Names, indexing, assignment and the prefix operators.

use super::{Access, Compiler, Place, Value};
use crate::{
    ast::{Expression, Form, Parameter, Prefix},
    bytecode::{Code, from_float},
    error::{Checked, too_deep},
    intrinsics::{self, Intrinsic},
    limits,
    operator::Operator,
    types::{Scalar, Type},
};

enum Meaning {
    Declared(Value),
    BuiltIn(Intrinsic),
}

impl Compiler {
    pub(super) fn expression(&mut self, expression: &Expression) -> Checked<Value> {
        self.at = expression.at;
        self.descend()?;
        let value = self.form(&expression.form);
        self.depth -= 1;
        value
    }

    /// The parser bounds nesting, but a default argument can call its own function.
    pub(super) fn descend(&mut self) -> Checked<()> {
        self.depth += 1;
        self.expressions += 1;
        if self.depth > 2 * limits::NESTING {
            return too_deep(self.at);
        }
        self.check_size()
    }

    fn form(&mut self, form: &Form) -> Checked<Value> {
        match form {
            Form::Integer(value) => self.folded(*value),
            Form::Long(value) => {
                self.folded(*value).and_then(|value| self.cast(value, &Type::Scalar(Scalar::Long)))
            }
            Form::Float(value) => Ok(Value::constant(Type::FLOAT, from_float(*value))),
            Form::Character(value) => Ok(Value::constant(Type::CHAR, (*value).into())),
            Form::Text(bytes) => self.literal(bytes),
            Form::Name(name) => self.name(name),
            Form::Prefix(prefix, operand) => self.prefix(*prefix, operand),
            Form::Step { operator, gives_old, target } => self.step(*operator, *gives_old, target),
            Form::Chain(first, links) => self.chain(first, links),
            Form::Logical { decisive, operands } => self.logical_value(*decisive, operands),
            Form::Conditional(parts) => self.conditional(parts),
            Form::Assign(operator, sides) => self.assign(*operator, sides),
            Form::Sequence(parts) => {
                parts.iter().try_fold(Value::VOID, |_, part| self.expression(part))
            }
            Form::Call(name, arguments) => self.call(name, arguments),
            Form::Index(parts) => self.index(parts),
            Form::Field(record, name) => self.field(record, name),
            Form::Cast(ty, operand) => self.explicit_cast(ty, operand),
            Form::SizeOfType(ty) => self.written_type(ty).map(|ty| self.size_of(&ty)),
            Form::List(_) => self.refuse("braces can only give a variable its initial value"),
        }
    }

    /// An expression whose value is not used.
    pub(super) fn effect(&mut self, expression: &Expression) -> Checked<()> {
        self.at = expression.at;
        match &expression.form {
            Form::Step { operator, target, .. } => self.step(*operator, false, target).map(drop),
            _ => self.expression(expression).map(drop),
        }
    }

    pub(super) fn number(&mut self, expression: &Expression) -> Checked<Value> {
        let value = self.expression(expression)?;
        self.at = expression.at;
        match value.ty {
            Type::Scalar(_) | Type::Void => self.load(value),
            _ => self.not_a_number(&value.ty),
        }
    }

    /// A whole number that is known now, which wraps at 32 bits.
    pub(super) fn folded(&self, value: i64) -> Checked<Value> {
        if self.strict && i32::try_from(value).is_err() {
            return self.refuse(format!("{value} does not fit `long`"));
        }
        Ok(Value::whole(value as i32))
    }

    /// An exact match anywhere comes before a case-blind one.
    fn meaning(&mut self, name: &str) -> Option<Meaning> {
        let scopes = || self.scopes.iter().rev().map(|scope| &scope.values);
        if let Some(value) = scopes().find_map(|values| values.exact(name)) {
            return Some(Meaning::Declared(value.clone()));
        }
        let alike = scopes().find_map(|values| values.spelling(name).zip(values.find(name)));
        let built_in = intrinsics::find(name);
        let is_rival =
            intrinsics::is_spelt_exactly(name) && !matches!(built_in, Some(Intrinsic::Function(_)));
        let Some((spelling, value)) = alike.filter(|_| !is_rival) else {
            return built_in.map(Meaning::BuiltIn);
        };
        let (message, value) = (format!("`{name}` is taken to mean `{spelling}`"), value.clone());
        self.warn(message);
        Some(Meaning::Declared(value))
    }

    fn name(&mut self, name: &str) -> Checked<Value> {
        match self.meaning(name) {
            Some(Meaning::Declared(value)) => Ok(value),
            Some(Meaning::BuiltIn(intrinsic)) => self.bare_intrinsic(name, intrinsic),
            None if self.overloads.find(name).is_some() => {
                self.warn(format!("`{name}` has no `()`, and is taken to be a call"));
                self.call(name, &[])
            }
            None => self.unknown(name),
        }
    }

    fn prefix(&mut self, prefix: Prefix, operand: &Expression) -> Checked<Value> {
        if let (Prefix::Negate, Form::Integer(value)) = (prefix, &operand.form) {
            return self.folded(-value);
        }
        let (at, start) = (self.at, self.code.ops.len());
        let value = self.expression(operand)?;
        self.at = at;
        match prefix {
            Prefix::Negate if value.ty == Type::FLOAT => {
                self.binary(Operator::Multiply, value, Value::whole(-1))
            }
            Prefix::Negate => self.binary(Operator::Subtract, Value::whole(0), value),
            Prefix::Complement => self.binary(Operator::Xor, value, Value::whole(-1)),
            Prefix::Not => {
                let value = self.load(value)?;
                self.binary(Operator::Equal, value, Value::whole(0))
            }
            Prefix::Dereference => self.dereference(value),
            Prefix::AddressOf if value.ty.depth() >= limits::TYPE_DEPTH => self
                .refuse(format!("this pointer is over the limit of {} levels", limits::TYPE_DEPTH)),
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
        Value::whole((self.records.slots(ty) / pattern.len() * bytes) as i32)
    }

    fn explicit_cast(&mut self, ty: &Parameter, operand: &Expression) -> Checked<Value> {
        let (at, ty) = (self.at, self.written_type(ty)?);
        let value = self.expression(operand)?;
        self.at = at;
        if ty == Type::Void {
            Ok(Value::VOID)
        } else if ty.is_simple() {
            Ok(Value { access: Access::ReadOnly, ..self.cast(value, &ty)? })
        } else {
            let copy = self.temporary(&ty);
            self.store(&copy, value).map(|()| copy)
        }
    }

    fn dereference(&mut self, pointer: Value) -> Checked<Value> {
        let Some(ty) = pointer.ty.element().filter(|ty| self.records.slots(ty) > 0).cloned() else {
            return self.refuse(format!("{} points to no value", self.describe(&pointer.ty)));
        };
        let place = Place::Indirect(self.operand(pointer)?, 0);
        self.fresh = None;
        Ok(Value { ty, place, access: Access::Writable })
    }

    fn field(&mut self, record: &Expression, name: &str) -> Checked<Value> {
        let mut value = self.expression(record)?;
        if matches!(value.ty, Type::Pointer(_)) {
            value = self.dereference(value)?;
        }
        match self.records.field(&value.ty, name) {
            Ok(field) => Ok(value.part(field.ty.clone(), field.offset)),
            Err(message) => self.refuse(message),
        }
    }

    fn index(&mut self, [array, index]: &[Expression; 2]) -> Checked<Value> {
        if let Form::Name(name) = &array.form
            && let Some(Meaning::BuiltIn(intrinsic)) = self.meaning(name)
        {
            return self.call_intrinsic(name, intrinsic, std::slice::from_ref(index));
        }
        let whole = self.expression(array)?;
        let Some(ty) = whole.ty.element().filter(|ty| self.records.slots(ty) > 0).cloned() else {
            return self.refuse(format!("{} cannot be indexed", self.describe(&whole.ty)));
        };
        let stride = self.records.slots(&ty);
        let length = if whole.ty.is_simple() { 0 } else { self.records.slots(&whole.ty) / stride };
        let position = self.number(index)?;
        let position = self.cast(position, &Type::LONG)?;
        self.at = array.at;
        if let Some(known) = position.known().filter(|known| (0..length as i32).contains(known)) {
            return Ok(whole.part(ty, known as usize * stride));
        }
        let access = if whole.ty.is_simple() { Access::Writable } else { whole.access };
        let operands = [self.operand(whole)?, self.operand(position)?];
        self.code.array_names.insert(self.code.ops.len(), describe_array(array));
        let pointer = self.compute(Code::Index, ty.pointer(), operands, length << 16 | stride);
        Ok(Value { access, ..self.dereference(pointer)? })
    }

    fn writable(&mut self, target: &Expression) -> Checked<Value> {
        let value = self.expression(target)?;
        self.at = target.at;
        match (&target.form, value.access) {
            (_, Access::Writable) => Ok(value),
            (Form::Name(name), _) => self.refuse(format!("`{name}` cannot be assigned to")),
            _ => self.refuse("this cannot be assigned to"),
        }
    }

    fn assign(
        &mut self,
        operator: Option<Operator>,
        [target, source]: &[Expression; 2],
    ) -> Checked<Value> {
        let variable = self.writable(target)?;
        let mut value = self.expression(source)?;
        self.at = target.at;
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

    fn step(&mut self, operator: Operator, gives_old: bool, target: &Expression) -> Checked<Value> {
        let variable = self.writable(target)?;
        let mut result = variable.clone();
        if gives_old {
            result = self.temporary(&variable.ty);
            self.store(&result, variable.clone())?;
        }
        let stepped = self.binary(operator, result.clone(), Value::whole(1))?;
        self.store(&variable, stepped)?;
        Ok(Value { access: Access::ReadOnly, ..result })
    }
}

/// How an exception names the array: `board[]` for a row of `board`.
fn describe_array(array: &Expression) -> String {
    match &array.form {
        Form::Name(name) => name.to_string(),
        Form::Field(record, name) => format!("{}.{name}", describe_array(record)),
        Form::Index(parts) => format!("{}[]", describe_array(&parts[0])),
        _ => "(...)".into(),
    }
}
