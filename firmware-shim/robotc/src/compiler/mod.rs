//! Checks types and emits bytecode in one walk of the tree.
//!
//! Types, globals and function headers are compiled first and bodies afterwards, so a function may
//! be called above its definition without a prototype.

mod branch;
mod call;
mod convert;
mod declare;
mod emit;
mod expression;
mod function;
mod initialise;
mod intrinsic;
mod operator;
mod statement;

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use boardbench_robotc_syntax::{
    ast::{Expression, Item},
    config::Config,
    error::{CompileResult, Diagnostic, fail, warn},
    limits,
    names::Names,
    position::Position,
    types::{Records, Type},
};

use self::{function::Signature, statement::Flow};
use crate::{
    bytecode::{Bytecode, Code, FIRST_ADDRESS, Local, Routine, START_UP, Slot},
    lint::Facts,
    vm::intrinsics::Property,
};

pub(crate) struct Output {
    pub(crate) code: Bytecode,
    pub(crate) records: Records,
    pub(crate) globals: Names<(usize, Type)>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// The warnings about constants that do not fit their types.
    pub(crate) range_warnings: Vec<Diagnostic>,
    pub(crate) facts: Option<Facts>,
}

/// `sets` are the initial values that globals get in place of their own. `facts`, if given, is
/// filled in and returned in the output.
pub(crate) fn compile(
    items: &[Item],
    config: &Config,
    sets: &BTreeMap<String, Rc<Expression>>,
    facts: Option<Facts>,
) -> CompileResult<Output> {
    let mut compiler = Compiler { sets: sets.clone(), facts, ..Compiler::default() };
    compiler.begin(config);
    let mut bodies = Vec::new();
    for item in items {
        match item {
            Item::Declaration(declaration) => compiler.declaration(declaration)?,
            Item::Function(function) => bodies.push((compiler.header(function)?, function)),
        }
    }
    compiler.emit_plain(Code::Return, 0);
    compiler.code.routines[START_UP].frame_slots = compiler.frame_slots;
    for (routine, function) in bodies {
        compiler.body(routine, function)?;
    }
    if compiler.code.tasks[0] == START_UP || !compiler.signatures[compiler.code.tasks[0]].defined {
        return fail(Position::NOWHERE, "the program has no `task main()`");
    }
    compiler.check_size()?;
    let Compiler { code, records, globals, warnings, range_warnings, facts, .. } = compiler;
    Ok(Output { code, records, globals, warnings, range_warnings, facts })
}

#[derive(Default)]
struct Compiler {
    code: Bytecode,
    records: Records,
    globals: Names<(usize, Type)>,
    warnings: Vec<Diagnostic>,
    range_warnings: Vec<Diagnostic>,
    facts: Option<Facts>,
    sets: BTreeMap<String, Rc<Expression>>,
    /// Whether the current value comes from `sets`, in which case overflow is an error.
    strict: bool,
    /// The open scopes. The first holds the globals.
    scopes: Vec<Scope>,
    /// The routines of each name.
    overloads: Names<Vec<usize>>,
    signatures: Vec<Signature>,
    called: BTreeSet<usize>,
    constants: BTreeMap<i32, Slot>,
    literals: BTreeMap<Vec<u8>, Slot>,
    /// The position being compiled, for errors and for the ops that are emitted.
    at: Position,
    depth: usize,
    /// This and `type_slots` count work, to limit it: default arguments and nested structs can
    /// multiply it.
    expressions: usize,
    type_slots: usize,
    enumerations: u16,
    routine: usize,
    /// The first free slot of the frame.
    top: usize,
    /// The highest that `top` has been in this routine.
    frame_slots: usize,
    /// The temporary that the last op wrote, while that op can still be redirected.
    fresh: Option<Slot>,
    flow: Flow,
}

#[derive(Default)]
struct Scope {
    values: Names<Value>,
    types: Names<Type>,
}

/// What an expression stands for. Nothing is read until its value is needed.
#[derive(Clone)]
struct Value {
    ty: Type,
    place: Place,
    access: Access,
}

#[derive(Clone, Copy)]
enum Place {
    /// A value that is known at compile time. A float is stored as its bits.
    Constant(i32),
    Direct(Slot),
    /// An offset in slots from the address that a slot holds.
    Indirect(Slot, usize),
    /// An intrinsic variable, with its index if it has one.
    Property(&'static Property, Option<Slot>),
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Writable,
    ReadOnly,
    Literal,
}

impl Value {
    const VOID: Self = Self::constant(Type::Void, 0);

    const fn constant(ty: Type, value: i32) -> Self {
        Self { ty, place: Place::Constant(value), access: Access::ReadOnly }
    }

    /// An `int` if it fits, and otherwise a `long`.
    fn integer(value: i32) -> Self {
        Self::constant(if i16::try_from(value).is_ok() { Type::INT } else { Type::LONG }, value)
    }

    fn is_in_memory(&self) -> bool {
        matches!(self.place, Place::Direct(_) | Place::Indirect(..))
    }

    fn result(ty: Type, slot: Slot) -> Self {
        Self { ty, place: Place::Direct(slot), access: Access::ReadOnly }
    }

    fn variable(ty: Type, slot: Slot) -> Self {
        Self { ty, place: Place::Direct(slot), access: Access::Writable }
    }

    fn as_constant(&self) -> Option<i32> {
        match self.place {
            Place::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The field or element that starts `offset` slots in.
    fn part(&self, ty: Type, offset: usize) -> Self {
        let place = match self.place {
            Place::Direct(slot) => Place::Direct(slot.plus(offset)),
            Place::Indirect(pointer, start) => Place::Indirect(pointer, start + offset),
            other => other,
        };
        Self { ty, place, access: self.access }
    }
}

impl Compiler {
    fn begin(&mut self, config: &Config) {
        self.code.image = vec![0; FIRST_ADDRESS];
        self.code.tasks.push(START_UP);
        let name = "the globals' initial values".into();
        self.code.routines.push(Routine { name, entry: Some(0), frame_slots: 0 });
        self.signatures.push(Signature::start_up());
        self.scopes.push(Scope::default());
        let sensors = config
            .sensors
            .iter()
            .map(|sensor| (&sensor.name, Value::constant(Type::SENSOR, sensor.port as i32)));
        let motors = config
            .motors
            .iter()
            .map(|(port, name)| (name, Value::constant(Type::MOTOR, *port as i32)));
        for (name, port) in sensors.chain(motors).filter(|(name, _)| !name.is_empty()) {
            self.scope().values.insert(name, port);
        }
    }

    fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the scope of the globals is never left")
    }

    /// Runs `compile` in a new scope. The slots of locals declared in it are freed afterwards.
    fn scoped(
        &mut self,
        compile: impl FnOnce(&mut Self) -> CompileResult<()>,
    ) -> CompileResult<()> {
        let (top, first_local) = (self.top, self.code.locals.len());
        self.scopes.push(Scope::default());
        compile(self)?;
        self.scopes.pop();
        for local in &mut self.code.locals[first_local..] {
            local.ops.end = local.ops.end.min(self.code.ops.len());
        }
        self.top = top;
        Ok(())
    }

    /// Tells the debugger of a variable in the innermost scope, from the next op on.
    fn note_local(&mut self, name: &str, variable: &Value) {
        let (Place::Direct(slot) | Place::Indirect(slot, _)) = variable.place else { return };
        if self.scopes.len() > 1 {
            self.code.locals.push(Local {
                name: name.to_owned(),
                ty: variable.ty.clone(),
                slot,
                is_reference: matches!(variable.place, Place::Indirect(..)),
                ops: self.code.ops.len()..usize::MAX,
            });
        }
    }

    fn fail<T>(&self, message: impl Into<String>) -> CompileResult<T> {
        fail(self.at, message)
    }

    fn warn(&mut self, message: String) {
        let is_new = !self.warnings.iter().any(|warning| warning.message == message);
        if is_new {
            warn(&mut self.warnings, self.at, message);
        }
    }

    /// A constant that does not fit is a warning in the program, and an error in a set.
    fn out_of_range(&mut self, message: String) -> CompileResult<()> {
        if self.strict {
            return self.fail(message);
        }
        warn(&mut self.range_warnings, self.at, &message);
        self.warn(message);
        Ok(())
    }

    fn describe(&self, ty: &Type) -> String {
        self.records.describe(ty)
    }

    /// Slot numbers wrap when there are too many, so this must pass before the code is used.
    fn check_size(&self) -> CompileResult<()> {
        if self.code.image.len().max(self.frame_slots).max(self.type_slots / 1000)
            > limits::VARIABLE_SLOTS
        {
            return self.too_much_memory();
        }
        if self.code.ops.len().max(self.expressions / 4) > limits::OPCODES {
            let limit = limits::OPCODES;
            return self.fail(format!("the program is over the limit of {limit} opcodes"));
        }
        Ok(())
    }

    fn too_much_memory<T>(&self) -> CompileResult<T> {
        self.fail(format!("variables are over the limit of {} values", limits::VARIABLE_SLOTS))
    }
}
