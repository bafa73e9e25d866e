//! The headers and bodies of functions and tasks.

use std::rc::Rc;

use boardbench_robotc_syntax::{
    ast::{self, Expression, Function, Statement, StatementKind},
    error::CompileResult,
    limits,
    source::STEP,
    types::Type,
};

use super::{Access, Compiler, Place, Value};
use crate::bytecode::{Code, Routine, Slot};

#[derive(Clone)]
pub(super) struct Signature {
    pub(super) result: Type,
    pub(super) parameters: Vec<Parameter>,
    /// The task's number, if this is a task.
    pub(super) task: Option<usize>,
    pub(super) defined: bool,
}

#[derive(Clone)]
pub(super) struct Parameter {
    pub(super) ty: Type,
    pub(super) is_reference: bool,
    pub(super) is_const: bool,
    pub(super) default: Option<Rc<Expression>>,
}

impl Signature {
    pub(super) fn start_up() -> Self {
        Self { result: Type::Void, parameters: Vec::new(), task: None, defined: true }
    }
}

impl Compiler {
    /// Declares a function, or finds its prototype, and returns its routine.
    pub(super) fn header(&mut self, function: &Function) -> CompileResult<usize> {
        let name = &*function.declarator.name;
        let base = self.base_type(&function.result)?;
        let result = self.full_type(&base, &function.declarator, None)?;
        let parameters = function.parameters.iter().map(|parameter| self.parameter(parameter));
        let mut parameters = parameters.collect::<CompileResult<Vec<_>>>()?;
        self.at = function.declarator.at;
        if function.declarator.is_reference {
            return self.fail("returning a reference is not implemented; return a pointer");
        }
        if function.is_task && !parameters.is_empty() {
            return self.fail("a task takes no parameters");
        }
        let mut overloads = self.overloads.exact(name).cloned().unwrap_or_default();
        let is_same = |routine: &usize| {
            let earlier = &self.signatures[*routine].parameters;
            earlier.iter().map(|old| &old.ty).eq(parameters.iter().map(|new| &new.ty))
        };
        let defined = function.body.is_some();
        let Some(routine) = overloads.iter().copied().find(is_same) else {
            let routine = self.signatures.len();
            if routine > limits::FUNCTIONS {
                return self.fail(format!("over the limit of {} functions", limits::FUNCTIONS));
            }
            let task = function.is_task.then(|| self.number_task(name, routine)).transpose()?;
            self.signatures.push(Signature { result, parameters, task, defined });
            self.code.routines.push(Routine { name: name.into(), entry: None, frame_slots: 0 });
            overloads.push(routine);
            self.overloads.insert(name, overloads);
            return Ok(routine);
        };
        let earlier = &mut self.signatures[routine];
        if earlier.defined && defined {
            return self.fail(format!("`{name}` is already defined"));
        }
        for (new, old) in parameters.iter_mut().zip(&mut earlier.parameters) {
            old.default = old.default.take().or(new.default.take());
            new.default.clone_from(&old.default);
        }
        let differs = earlier.result != result
            || parameters
                .iter()
                .zip(&earlier.parameters)
                .any(|(new, old)| new.is_reference != old.is_reference);
        if defined {
            *earlier = Signature { result, parameters, task: earlier.task, defined };
        }
        if differs && self.called.contains(&routine) {
            return self.fail(format!("`{name}` differs from the prototype that was called"));
        }
        Ok(routine)
    }

    fn number_task(&mut self, name: &str, routine: usize) -> CompileResult<usize> {
        if name == "main" || (name.eq_ignore_ascii_case("main") && self.code.tasks[0] == 0) {
            self.code.tasks[0] = routine;
            return Ok(0);
        }
        if self.code.tasks.len() >= limits::TASKS {
            return self.fail(format!("over the limit of {} tasks", limits::TASKS));
        }
        self.code.tasks.push(routine);
        Ok(self.code.tasks.len() - 1)
    }

    fn parameter(&mut self, parameter: &ast::Parameter) -> CompileResult<Parameter> {
        let ast::Declarator { is_reference, pointers, initialiser, .. } = &parameter.declarator;
        let ty = match self.written_type(parameter)? {
            Type::Array(element, _) if !is_reference => Type::Pointer(element),
            ty if self.records.slots(&ty) == 0 && !is_reference => {
                return self.fail(format!("a parameter cannot be {}", self.describe(&ty)));
            }
            ty => ty,
        };
        let is_const = parameter.base.is_const && *pointers == 0;
        // ROBOTC never copies a struct into a call, and programs rely on writing through one.
        let is_reference = *is_reference || matches!(ty, Type::Record(_));
        Ok(Parameter { ty, is_reference, is_const, default: initialiser.clone() })
    }

    pub(super) fn body(&mut self, routine: usize, function: &Function) -> CompileResult<()> {
        let Some((statements, end)) = &function.body else { return Ok(()) };
        let Signature { result, parameters, .. } = self.signatures[routine].clone();
        (self.routine, self.top, self.frame_slots) = (routine, 0, 0);
        self.code.routines[routine].entry = Some(self.label() as u32);
        self.reserve(self.records.slots(&result));
        self.scoped(|compiler| {
            for (parameter, written) in parameters.into_iter().zip(&function.parameters) {
                let Parameter { ty, is_reference, is_const, .. } = parameter;
                let place = if is_reference {
                    Place::Indirect(compiler.reserve(1), 0)
                } else {
                    compiler.temporary(&ty).place
                };
                let access = if is_const { Access::ReadOnly } else { Access::Writable };
                let (name, value) = (&written.declarator.name, Value { ty, place, access });
                compiler.note_local(name, &value);
                compiler.scope().values.insert(name, value);
            }
            match &statements[..] {
                [Statement { kind: StatementKind::Evaluate(call), .. }]
                    if compiler.code.routines[routine].name.starts_with(STEP) =>
                {
                    compiler.keep_result(call)
                }
                _ => compiler.block(statements),
            }
        })?;
        self.at = *end;
        self.emit_return(None)?;
        self.code.routines[routine].frame_slots = self.frame_slots;
        self.resolve_gotos()?;
        self.check_size()
    }

    /// Evaluates a test's step, and keeps its value where the test can read it.
    fn keep_result(&mut self, step: &Expression) -> CompileResult<()> {
        let value = self.expression(step)?;
        if !matches!(value.ty, Type::Scalar(_) | Type::String) {
            return Ok(());
        }
        let slot = self.reserve_global(self.records.slots(&value.ty))?;
        self.code.step_results.insert(self.routine, (slot.offset.into(), value.ty.clone()));
        self.store(&Value::variable(value.ty.clone(), slot), value)
    }

    /// Emits a return. A function that ends without a value returns zero.
    pub(super) fn emit_return(&mut self, value: Option<&Expression>) -> CompileResult<()> {
        let (at, result) = (self.at, self.signatures[self.routine].result.clone());
        let value = value.map(|value| self.expression(value)).transpose()?;
        self.at = at;
        match value {
            _ if result == Type::Void => {}
            Some(value) if result.is_simple() => {
                let value = self.convert(value, &result)?;
                let value = self.operand(value)?;
                self.emit(Code::ReturnValue, [Slot::NONE, value, Slot::NONE], 0);
                return Ok(());
            }
            Some(value) => self.store(&Value::variable(result, Slot::local(0)), value)?,
            None => {
                self.emit(Code::Clear, [Slot::local(0); 3], self.records.slots(&result));
            }
        }
        self.emit_plain(Code::Return, 0);
        Ok(())
    }
}
