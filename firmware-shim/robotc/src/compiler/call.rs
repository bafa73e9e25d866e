//! Calls to the program's own functions: overloads, references and default arguments.

use boardbench_robotc_syntax::{
    ast::{ExprKind, Expression},
    error::{CompileResult, fail},
    position::Position,
    types::{Scalar, Type},
};

use super::{
    Access, Compiler, Place, Value,
    convert::points_to,
    function::{Parameter, Signature},
};
use crate::{
    bytecode::{Code, START_UP, Slot},
    vm::intrinsics,
};

impl Compiler {
    pub(super) fn call(&mut self, name: &str, arguments: &[Expression]) -> CompileResult<Value> {
        let (at, intrinsic) = (self.at, intrinsics::find(name));
        let own = match self.overloads.exact(name) {
            None if intrinsics::matches_exactly(name) => None,
            _ => self.overloads.find(name),
        };
        let mut candidates = own.cloned().unwrap_or_default();
        let is_declared = !candidates.is_empty();
        candidates.retain(|&routine| {
            let parameters = &self.signatures[routine].parameters;
            let rest = parameters.get(arguments.len()..);
            rest.is_some_and(|rest| rest.iter().all(|parameter| parameter.default.is_some()))
        });
        if candidates.is_empty() {
            return match intrinsic {
                Some(intrinsic) => self.call_intrinsic(name, intrinsic, arguments),
                None if is_declared => self.wrong_count(name, arguments.len()),
                None => self.undeclared(name, arguments),
            };
        }
        let mut values = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            let mut value = self.argument(argument)?;
            let mut wanted = candidates.iter().map(|&at| &self.signatures[at].parameters[index].ty);
            if let Some(array) = wanted.clone().next()
                && wanted.all(|ty| starts_array(argument, &value, ty))
            {
                value.ty = array.clone();
            }
            values.push((value, argument.at));
        }
        let distance = |routine: &usize| {
            let Signature { parameters, defined, .. } = &self.signatures[*routine];
            let pairs = values.iter().zip(parameters);
            (!defined, pairs.map(|((value, _), expected)| distance(value, expected)).sum::<u64>())
        };
        let routine = candidates.into_iter().min_by_key(distance).unwrap_or_default();
        self.at = at;
        self.call_routine(routine, values)
    }

    pub(super) fn wrong_count<T>(&self, name: &str, count: usize) -> CompileResult<T> {
        let plural = if count == 1 { "" } else { "s" };
        self.fail(format!("`{name}` does not take {count} argument{plural}"))
    }

    /// Compiles an argument. Sensors and timers are read at once, so that they are read in argument
    /// order.
    pub(super) fn argument(&mut self, argument: &Expression) -> CompileResult<Value> {
        let value = self.expression(argument)?;
        if matches!(value.place, Place::Property(..)) { self.load(value) } else { Ok(value) }
    }

    fn call_routine(
        &mut self,
        routine: usize,
        mut values: Vec<(Value, Position)>,
    ) -> CompileResult<Value> {
        let (at, signature) = (self.at, self.signatures[routine].clone());
        let name = &self.code.routines[routine].name;
        if signature.task.is_some() {
            return self.fail(format!("`{name}` is a task; start it with `StartTask({name})`"));
        }
        // Definitions further down are not known yet while globals are being declared.
        if !signature.defined && self.routine != START_UP {
            return self.fail(format!("`{name}` is declared but never defined"));
        }
        self.called.insert(routine);
        for default in
            signature.parameters[values.len()..].iter().flat_map(|parameter| &parameter.default)
        {
            let locals = self.scopes.split_off(1);
            values.push((self.argument(default)?, at));
            self.scopes.extend(locals);
        }
        // Copies that references point to must lie below the callee's frame.
        let mut copies = Vec::new();
        for ((value, at), parameter) in values.iter_mut().zip(&signature.parameters) {
            if parameter.is_reference {
                self.at = *at;
                if let Some(copy) = self.resized_copy(value, parameter)? {
                    copies.push((std::mem::replace(value, copy.clone()), copy));
                }
                *value = self.bind_reference(value.clone(), &parameter.ty, parameter.is_const)?;
            }
        }
        let frame = Slot::local(self.top);
        let result = self.temporary(&signature.result);
        let after_result = self.top;
        for ((value, at), parameter) in values.into_iter().zip(&signature.parameters) {
            self.at = at;
            let slot =
                self.temporary(if parameter.is_reference { &value.ty } else { &parameter.ty });
            let top = self.top;
            self.store(&slot, value)?;
            self.top = top;
        }
        self.at = at;
        self.emit(Code::Call, [frame, Slot::NONE, Slot::NONE], routine);
        self.top = after_result;
        for (variable, copy) in copies {
            self.store(&variable, copy)?;
        }
        Ok(if result.ty == Type::Void {
            Value::VOID
        } else {
            Value { access: Access::ReadOnly, ..result }
        })
    }

    /// ROBOTC lets a reference refer to a whole number of another size, and shipped drivers do
    /// that. Here the callee gets a copy, which must be written back after the call.
    fn resized_copy(
        &mut self,
        value: &Value,
        parameter: &Parameter,
    ) -> CompileResult<Option<Value>> {
        let is_whole = |ty: &Type| matches!(ty, Type::Scalar(_)) && *ty != Type::FLOAT;
        let is_written = value.access == Access::Writable && !parameter.is_const;
        let differs = !value.ty.matches(&parameter.ty);
        if !(is_written && differs && is_whole(&value.ty) && is_whole(&parameter.ty)) {
            return Ok(None);
        }
        let (expected, found) = (self.describe(&parameter.ty), self.describe(&value.ty));
        self.warn(format!(
            "a reference to {expected} is given {found}, which is converted here but may be \
             misread on a real brick"
        ));
        let copy = self.temporary(&parameter.ty);
        self.store(&copy, value.clone()).map(|()| Some(copy))
    }

    /// Returns the address for a reference to hold. A value that is not a variable is copied to a
    /// temporary.
    pub(super) fn bind_reference(
        &mut self,
        value: Value,
        ty: &Type,
        is_const: bool,
    ) -> CompileResult<Value> {
        if value.is_in_memory() && value.access != Access::Literal && can_alias(&value.ty, ty) {
            return self.address(&value);
        }
        if value.ty.element().is_some_and(|element| element.matches(ty)) {
            return self.load(value);
        }
        if value.access == Access::Writable && !is_const {
            let (expected, found) = (self.describe(ty), self.describe(&value.ty));
            return fail(self.at, format!("a reference to {expected} cannot refer to {found}"));
        }
        let copy = self.temporary(ty);
        self.store(&copy, value)?;
        self.address(&copy)
    }
}

/// Whether an element stands for the array that starts with it, as in `send(bytes[0])`. Before it
/// had pointers, ROBOTC had no other way to say that.
pub(super) fn starts_array(written: &Expression, value: &Value, wanted: &Type) -> bool {
    matches!(written.kind, ExprKind::Index(_))
        && value.is_in_memory()
        && matches!(wanted, Type::Array(element, _) if element.matches(&value.ty))
}

fn can_alias(variable: &Type, reference: &Type) -> bool {
    match (variable, reference) {
        (Type::Array(have, length), Type::Array(want, min)) => have.matches(want) && length >= min,
        _ => variable.matches(reference),
    }
}

/// How poorly an argument matches a parameter. The overload with the lowest sum is called.
fn distance(value: &Value, parameter: &Parameter) -> u64 {
    const UNSUITABLE: u64 = 1 << 20;

    match (&value.ty, &parameter.ty) {
        (found, expected) if found == expected => 0,
        (_, Type::Scalar(Scalar::Enum(_))) if matches!(value.ty, Type::Scalar(_)) => 50,
        (found, expected) if can_alias(found, expected) => 1,
        _ if parameter.is_reference && !parameter.is_const && value.access == Access::Writable => {
            UNSUITABLE
        }
        (Type::Scalar(Scalar::Float), Type::Scalar(expected)) => 40 - expected.bytes() as u64,
        (Type::Scalar(_), Type::Scalar(Scalar::Bool)) => 30,
        (Type::Scalar(_), Type::Scalar(Scalar::Float)) => 10,
        (Type::Scalar(found), Type::Scalar(expected)) => {
            expected.bytes().checked_sub(found.bytes()).map_or(20, |wider| 2 + wider as u64)
        }
        (found, Type::Pointer(target)) if found.element() == Some(target) => 1,
        (found, Type::Pointer(target)) if points_to(found, target) || found == &**target => 2,
        (found, Type::String) if found.is_text() => 3,
        (Type::Scalar(_), Type::String) => 100,
        _ => UNSUITABLE,
    }
}
