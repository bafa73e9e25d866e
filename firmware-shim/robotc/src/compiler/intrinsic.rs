//! Uses of the built-in functions and variables.

use boardbench_robotc_syntax::{
    ast::{ExprKind, Expression, Parameter},
    error::{CompileResult, warn},
    names::suggestion,
    operator::Operator,
    types::Type,
};

use super::{Access, Compiler, Place, Value};
use crate::{
    bytecode::{Action, Argument, Code, Passed, Site, Slot, from_float},
    refused,
    vm::intrinsics::{self, Function, Intrinsic, Property},
};

impl Compiler {
    /// Compiles a name that is neither declared nor implemented. If it is one of ROBOTC's, it is an
    /// error only once the program is found to reach it.
    pub(super) fn undeclared(
        &mut self,
        name: &str,
        arguments: &[Expression],
    ) -> CompileResult<Value> {
        let Some(name) = refused::find(name) else { return self.unknown(name) };
        let site = Site { name, action: Action::Refuse, arguments: Vec::new() };
        let result = self.emit_native(Code::Intrinsic, site, Type::INT);
        self.fresh = None;
        for argument in arguments {
            self.expression(argument)?;
        }
        Ok(Value { access: Access::Writable, ..result })
    }

    fn unknown<T>(&self, name: &str) -> CompileResult<T> {
        let values = self.scopes.iter().flat_map(|scope| scope.values.names());
        let built_in = intrinsics::names().map(|name| -> &str { name });
        let hint = suggestion(name, values.chain(self.overloads.names()).chain(built_in));
        self.fail(format!("`{name}` is not declared{hint}"))
    }

    /// Compiles an intrinsic's name with no brackets after it.
    pub(super) fn bare_intrinsic(
        &mut self,
        name: &str,
        intrinsic: Intrinsic,
    ) -> CompileResult<Value> {
        match intrinsic {
            Intrinsic::Integer(value) => Ok(Value::integer(value)),
            Intrinsic::Motor(port) => Ok(Value::constant(Type::MOTOR, port)),
            Intrinsic::Sensor(port) => Ok(Value::constant(Type::SENSOR, port)),
            Intrinsic::Bool(value) => Ok(Value::constant(Type::BOOL, value.into())),
            Intrinsic::Float(value) => Ok(Value::constant(Type::FLOAT, from_float(value))),
            Intrinsic::Property(property) if !property.is_indexed => Ok(place(property, None)),
            Intrinsic::Property(_) => self.fail(format!("`{name}` needs an index: `{name}[...]`")),
            _ => self.call_intrinsic(name, intrinsic, &[]),
        }
    }

    /// Compiles an intrinsic's name with `()` or `[]` after it.
    pub(super) fn call_intrinsic(
        &mut self,
        name: &str,
        intrinsic: Intrinsic,
        arguments: &[Expression],
    ) -> CompileResult<Value> {
        match (intrinsic, arguments) {
            (Intrinsic::Function(function), _) => self.call_native(name, function, arguments),
            (Intrinsic::Absolute, [argument]) => self.absolute(argument),
            (Intrinsic::Property(property), []) if !property.is_indexed => {
                Ok(place(property, None))
            }
            (Intrinsic::Property(property), [index]) if property.is_indexed => {
                let at = self.at;
                let index = self.native_argument(b'i', index)?.slot;
                self.at = at;
                Ok(place(property, Some(index)))
            }
            _ => self.wrong_count(name, arguments.len()),
        }
    }

    /// Compiles `abs`, whose result is signed and as wide as its argument.
    fn absolute(&mut self, argument: &Expression) -> CompileResult<Value> {
        let value = self.number(argument)?;
        if value.ty == Type::FLOAT {
            if let Some(bits) = value.as_constant() {
                return Ok(Value::constant(Type::FLOAT, bits & i32::MAX));
            }
            let operands = [self.operand(value)?, self.constant_slot(i32::MAX)];
            return Ok(self.compute(Code::Integer(Operator::And), Type::FLOAT, operands, 0));
        }
        if let Some(known) = value.as_constant() {
            return Ok(Value::integer(known.wrapping_abs()));
        }
        let ty = if value.ty == Type::LONG { Type::LONG } else { Type::INT };
        let operand = self.operand(value)?;
        Ok(self.compute(Code::Absolute, ty, [operand, Slot::NONE], 0))
    }

    fn call_native(
        &mut self,
        name: &str,
        function: &Function,
        given: &[Expression],
    ) -> CompileResult<Value> {
        let (required, optional) =
            function.parameters.split_once('?').unwrap_or((function.parameters, ""));
        let kinds = required.bytes().chain(optional.bytes());
        let repeated = optional.bytes().last().filter(|kind| b"*+".contains(kind));
        if given.len() < required.len()
            || (given.len() > kinds.clone().count() && repeated.is_none())
        {
            return self.wrong_count(name, given.len());
        }
        let (at, mut arguments) = (self.at, Vec::new());
        for (argument, kind) in given.iter().zip(kinds.chain(repeated.into_iter().cycle())) {
            arguments.push(self.native_argument(kind, argument)?);
        }
        if let Some(index) = function.format_index().filter(|&index| index < given.len()) {
            self.check_format(&given[index], &given[index + 1..], &arguments[index + 1..]);
        }
        self.at = at;
        let ty = function.result.map_or(Type::Void, Type::Scalar);
        let site = Site { name: function.name(), action: Action::Call, arguments };
        Ok(self.emit_native(Code::Intrinsic, site, ty))
    }

    /// Some versions of ROBOTC's firmware convert a number of the wrong kind, and some do not.
    fn check_format(&mut self, format: &Expression, values: &[Expression], passed: &[Argument]) {
        let ExprKind::Text(template) = &format.kind else { return };
        let letters = intrinsics::conversions(template);
        for ((letter, value), argument) in letters.into_iter().zip(values).zip(passed) {
            let (found, expected) = match (&argument.passed, letter) {
                (Passed::Float, b'd' | b'i' | b'u' | b'x' | b'X' | b'o' | b'b' | b'c') => {
                    ("a float", "long")
                }
                (Passed::Integer, b'f' | b'F' | b'e' | b'E' | b'g' | b'G') => {
                    ("a whole number", "float")
                }
                _ => continue,
            };
            let message = format!(
                "`%{}` is given {found}, which is converted here but may print as nonsense on a \
                 real brick; cast it to `{expected}`",
                char::from(letter)
            );
            warn(&mut self.warnings, value.at, message);
        }
    }

    /// `kind` is a letter of [`Function::parameters`].
    fn native_argument(&mut self, kind: u8, argument: &Expression) -> CompileResult<Argument> {
        self.at = argument.at;
        let is_written = matches!(kind, b'w' | b'o' | b'+');
        let (argument, value) = match &argument.kind {
            _ if kind == b't' => (argument, self.task(argument)?),
            ExprKind::Cast(ty, inner) if is_written => (&**inner, self.cast_variable(ty, inner)?),
            _ => (argument, self.argument(argument)?),
        };
        self.at = argument.at;
        // Before it had pointers, ROBOTC took an element to stand for the rest of its array, and
        // the first field of a message for the rest of that.
        let starts_buffer = matches!(value.ty, Type::Scalar(_))
            && match argument.kind {
                ExprKind::Index(_) => true,
                ExprKind::Field(..) => matches!(kind, b'p' | b'o'),
                _ => false,
            };
        if is_written && value.access != Access::Writable && !matches!(value.ty, Type::Pointer(_)) {
            return self.fail("expected a variable, since this is written to");
        }
        let value = match kind {
            b'w' | b'm' | b'b' | b'p' | b'o' | b'+' if starts_buffer => self.address(&value)?,
            b's' if starts_buffer && value.ty.clone().pointer().is_text() => {
                self.address(&value)?
            }
            b's' if matches!(&value.ty, Type::Pointer(array) if !array.is_simple() && array.is_text()) => {
                self.dereference(value)?
            }
            b'i' => self.cast_number(value, &Type::LONG)?,
            b'f' => self.cast_number(value, &Type::FLOAT)?,
            b's' if !value.ty.is_text() => return self.mismatch(&value.ty, &Type::String),
            b'w' | b'm' | b'p' | b'o' | b'+' => return self.pass_memory(value),
            _ => value,
        };
        self.pass(value)
    }

    /// Compiles a cast where a variable is written to. One that keeps the size changes nothing.
    fn cast_variable(&mut self, ty: &Parameter, variable: &Expression) -> CompileResult<Value> {
        let (ty, value) = (self.written_type(ty)?, self.expression(variable)?);
        match (&ty, &value.ty) {
            (Type::Scalar(to), Type::Scalar(from)) if to.bytes() == from.bytes() => Ok(value),
            _ => self.cast_value(value, &ty),
        }
    }

    fn cast_number(&mut self, value: Value, ty: &Type) -> CompileResult<Value> {
        match value.ty {
            Type::Scalar(_) | Type::Void => self.cast(value, ty),
            _ => self.not_a_number(&value.ty),
        }
    }

    fn task(&mut self, argument: &Expression) -> CompileResult<Value> {
        let ExprKind::Name(name) = &argument.kind else {
            return self.fail("expected the name of a task");
        };
        match self.task_number(name)? {
            Some(number) => Ok(number),
            None if self.overloads.find(name).is_none() => self.unknown(name),
            None => self.fail(format!("`{name}` is a function, not a task")),
        }
    }

    /// The number that a task's name stands for, if it is the name of a task.
    pub(super) fn task_number(&self, name: &str) -> CompileResult<Option<Value>> {
        let routines = self.overloads.find(name).into_iter().flatten();
        let mut signatures = routines.map(|&routine| &self.signatures[routine]);
        match signatures.find_map(|signature| Some((signature.task?, signature.defined))) {
            Some((task, true)) => Ok(Some(Value::integer(task as i32))),
            Some(_) => self.fail(format!("`{name}` is declared but never defined")),
            None => Ok(None),
        }
    }

    fn pass(&mut self, value: Value) -> CompileResult<Argument> {
        let passed = match value.ty {
            Type::FLOAT => Passed::Float,
            Type::Scalar(_) | Type::Void => Passed::Integer,
            _ => return self.pass_memory(value),
        };
        Ok(Argument { slot: self.operand(value)?, passed })
    }

    /// Passes an argument by address. A variable and a pointer to it are equivalent here.
    fn pass_memory(&mut self, value: Value) -> CompileResult<Argument> {
        if let Type::Pointer(target) = &value.ty {
            let pattern = self.records.pattern(target);
            self.type_slots += pattern.len();
            let passed = Passed::Memory { slots: None, pattern };
            return Ok(Argument { slot: self.operand(value)?, passed });
        }
        let (slots, pattern) =
            (Some(self.records.slots(&value.ty)), self.records.pattern(&value.ty));
        self.type_slots += pattern.len();
        let is_literal = value.access == Access::Literal;
        let passed = if is_literal { Passed::Literal } else { Passed::Memory { slots, pattern } };
        Ok(Argument { slot: self.address_operand(&value)?, passed })
    }

    fn emit_native(&mut self, code: Code, site: Site, ty: Type) -> Value {
        let operands = [0, 1]
            .map(|index| site.arguments.get(index).map_or(Slot::NONE, |argument| argument.slot));
        self.code.sites.push(site);
        let site = self.code.sites.len() - 1;
        let result = self.compute(code, ty, operands, site);
        if result.ty == Type::Void { Value::VOID } else { result }
    }

    pub(super) fn read_property(&mut self, property: &Property, index: Option<Slot>) -> Value {
        let arguments = index.into_iter().map(integer).collect();
        let site = Site { name: property.name(), action: Action::Read, arguments };
        self.emit_native(property.read_code, site, Type::Scalar(property.ty))
    }

    pub(super) fn write_property(
        &mut self,
        property: &Property,
        index: Option<Slot>,
        value: Slot,
    ) -> CompileResult<()> {
        if !property.is_writable() {
            return self.fail("this can only be read");
        }
        if property.ignores_writes {
            self.warn(format!(
                "`{}` is a reading, so writing to it changes nothing",
                property.name()
            ));
        }
        let arguments = index.into_iter().chain([value]).map(integer).collect();
        let site = Site { name: property.name(), action: Action::Write, arguments };
        self.emit_native(property.write_code, site, Type::Void);
        Ok(())
    }

    /// Concatenates strings and numbers into `target`.
    pub(super) fn join_text(&mut self, target: &Value, pieces: Vec<Value>) -> CompileResult<()> {
        let mut arguments = vec![self.pass_memory(target.clone())?];
        for piece in pieces {
            let piece = self.as_text(piece)?;
            arguments.push(self.pass(piece)?);
        }
        let site = Site { name: "", action: Action::JoinText, arguments };
        self.emit_native(Code::Intrinsic, site, Type::Void);
        Ok(())
    }

    /// Compares strings. As with `strcmp`, the result is less than, equal to or greater than zero.
    pub(super) fn compare_text(&mut self, left: Value, right: Value) -> CompileResult<Value> {
        let (left, right) = (self.as_text(left)?, self.as_text(right)?);
        let arguments = vec![self.pass(left)?, self.pass(right)?];
        let site = Site { name: "", action: Action::CompareText, arguments };
        Ok(self.emit_native(Code::Intrinsic, site, Type::INT))
    }

    /// A `char` becomes a string of one character. Other numbers are formatted at run time.
    fn as_text(&mut self, value: Value) -> CompileResult<Value> {
        if value.ty == Type::CHAR {
            let text = self.temporary(&Type::Array(Type::CHAR.into(), 1));
            self.store(&text.part(Type::CHAR, 0), value)?;
            return Ok(text);
        }
        let is_spelt = value.ty.is_text() || matches!(value.ty, Type::Scalar(_));
        if is_spelt { Ok(value) } else { self.mismatch(&value.ty, &Type::String) }
    }
}

fn place(property: &'static Property, index: Option<Slot>) -> Value {
    let access = if property.is_writable() { Access::Writable } else { Access::ReadOnly };
    Value { ty: Type::Scalar(property.ty), place: Place::Property(property, index), access }
}

fn integer(slot: Slot) -> Argument {
    Argument { slot, passed: Passed::Integer }
}
