//! Calls to the program's own functions: overloads, references and default arguments.

use super::{
    Access, Compiler, Place, Value,
    convert::points_to,
    function::{Parameter, Signature},
};
use crate::{
    ast::Expression,
    bytecode::{Code, START_UP, Slot},
    error::{Checked, refuse},
    intrinsics,
    source::Position,
    types::{Scalar, Type},
};

impl Compiler {
    pub(super) fn call(&mut self, name: &str, arguments: &[Expression]) -> Checked<Value> {
        let (at, intrinsic) = (self.at, intrinsics::find(name));
        let own = match self.overloads.exact(name) {
            None if intrinsics::is_spelt_exactly(name) => None,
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
                None => self.unknown(name),
            };
        }
        let mut values = Vec::new();
        for argument in arguments {
            values.push((self.argument(argument)?, argument.at));
        }
        let distance = |routine: &usize| {
            let Signature { parameters, defined, .. } = &self.signatures[*routine];
            let pairs = values.iter().zip(parameters);
            (!defined, pairs.map(|((value, _), wanted)| distance(value, wanted)).sum::<u64>())
        };
        let routine = candidates.into_iter().min_by_key(distance).unwrap_or_default();
        self.at = at;
        self.call_routine(routine, values)
    }

    pub(super) fn wrong_count<T>(&self, name: &str, count: usize) -> Checked<T> {
        let plural = if count == 1 { "" } else { "s" };
        self.refuse(format!("`{name}` does not take {count} argument{plural}"))
    }

    /// Sensors and timers are read in the order of the arguments.
    pub(super) fn argument(&mut self, argument: &Expression) -> Checked<Value> {
        let value = self.expression(argument)?;
        if matches!(value.place, Place::Property(..)) { self.load(value) } else { Ok(value) }
    }

    fn call_routine(
        &mut self,
        routine: usize,
        mut values: Vec<(Value, Position)>,
    ) -> Checked<Value> {
        let (at, signature) = (self.at, self.signatures[routine].clone());
        let name = &self.code.routines[routine].name;
        if signature.task.is_some() {
            return self.refuse(format!("`{name}` is a task; start it with `StartTask({name})`"));
        }
        // Definitions further down are not known yet while globals are being declared.
        if !signature.defined && self.routine != START_UP {
            return self.refuse(format!("`{name}` is declared but never defined"));
        }
        self.called.insert(routine);
        for default in signature.parameters[values.len()..].iter().flat_map(|p| &p.default) {
            let locals = self.scopes.split_off(1);
            values.push((self.argument(default)?, at));
            self.scopes.extend(locals);
        }
        // Copies that references point to must lie below the callee's frame.
        for ((value, at), parameter) in values.iter_mut().zip(&signature.parameters) {
            if parameter.is_reference {
                self.at = *at;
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
        Ok(if result.ty == Type::Void {
            Value::VOID
        } else {
            Value { access: Access::ReadOnly, ..result }
        })
    }

    /// The address for a reference to hold. What is not a variable is copied into one.
    pub(super) fn bind_reference(
        &mut self,
        value: Value,
        ty: &Type,
        is_const: bool,
    ) -> Checked<Value> {
        let in_memory = matches!(value.place, Place::Direct(_) | Place::Indirect(..));
        if in_memory && value.access != Access::Literal && can_alias(&value.ty, ty) {
            return self.address(&value);
        }
        if value.ty.element().is_some_and(|element| element.matches(ty)) {
            return self.load(value);
        }
        if value.access == Access::Writable && !is_const {
            let (wanted, found) = (self.describe(ty), self.describe(&value.ty));
            return refuse(self.at, format!("a reference to {wanted} cannot refer to {found}"));
        }
        let copy = self.temporary(ty);
        self.store(&copy, value)?;
        self.address(&copy)
    }
}

fn can_alias(variable: &Type, reference: &Type) -> bool {
    match (variable, reference) {
        (Type::Array(have, length), Type::Array(want, least)) => {
            have.matches(want) && length >= least
        }
        _ => variable.matches(reference),
    }
}

/// How badly an argument suits a parameter; the overload with the least sum is called.
fn distance(value: &Value, parameter: &Parameter) -> u64 {
    const UNSUITABLE: u64 = 1 << 20;

    match (&value.ty, &parameter.ty) {
        (found, wanted) if found == wanted => 0,
        (_, Type::Scalar(Scalar::Enum(_))) if matches!(value.ty, Type::Scalar(_)) => 50,
        (found, wanted) if can_alias(found, wanted) => 1,
        _ if parameter.is_reference && !parameter.is_const && value.access == Access::Writable => {
            UNSUITABLE
        }
        (Type::Scalar(Scalar::Float), Type::Scalar(wanted)) => 40 - wanted.bytes() as u64,
        (Type::Scalar(_), Type::Scalar(Scalar::Bool)) => 30,
        (Type::Scalar(_), Type::Scalar(Scalar::Float)) => 10,
        (Type::Scalar(found), Type::Scalar(wanted)) => {
            wanted.bytes().checked_sub(found.bytes()).map_or(20, |wider| 2 + wider as u64)
        }
        (found, Type::Pointer(target)) if found.element() == Some(target) => 1,
        (found, Type::Pointer(target)) if points_to(found, target) || found == &**target => 2,
        (found, Type::String) if found.is_text() => 3,
        (Type::Scalar(_), Type::String) => 100,
        _ => UNSUITABLE,
    }
}
