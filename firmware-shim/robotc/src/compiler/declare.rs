//! Types, and the declarations of variables.

use boardbench_robotc_syntax::{
    ast::{Base, BaseKind, Declaration, Declarator, ExprKind, Expression, Name, Parameter},
    error::CompileResult,
    headers, limits,
    names::suggestion,
    types::{Field, Record, Scalar, Type},
};

use super::{Access, Compiler, Place, Value};
use crate::bytecode::{Code, Slot};

impl Compiler {
    pub(super) fn declaration(&mut self, declaration: &Declaration) -> CompileResult<()> {
        let Declaration { base, declarators } = declaration;
        let base_type = match (&base.kind, &declarators[..]) {
            // A struct with no tag can point to its own kind by the name that it is about to get.
            (BaseKind::Record { tag: None, is_union, fields: Some(fields) }, [first, ..])
                if base.is_typedef && first.pointers == 0 && first.dimensions.is_empty() =>
            {
                self.at = base.at;
                let index = self.tagged_record(Some(&first.name), true);
                self.define_record(index, fields, *is_union)?;
                Type::Record(index)
            }
            _ => self.base_type(base)?,
        };
        for declarator in declarators {
            if base.is_typedef {
                let ty = self.full_type(&base_type, declarator, None)?;
                if let Type::Record(index) = ty {
                    self.records.0[index].name = declarator.name.to_string();
                }
                self.scope().types.insert(&declarator.name, ty);
            } else {
                self.variable(base, &base_type, declarator)?;
            }
        }
        Ok(())
    }

    fn variable(
        &mut self,
        base: &Base,
        base_type: &Type,
        declarator: &Declarator,
    ) -> CompileResult<()> {
        let (name, is_global) = (&*declarator.name, self.scopes.len() == 1);
        let set = self.sets.get(name).filter(|_| is_global).cloned();
        let is_set = set.is_some();
        let initialiser = set.or_else(|| declarator.initialiser.clone());
        let ty = self.full_type(base_type, declarator, initialiser.as_deref())?;
        if self.records.slots(&ty) == 0 {
            return self.fail(format!("a variable cannot be of type {}", self.describe(&ty)));
        }
        if declarator.is_reference {
            return self.reference(name, ty, initialiser.as_deref());
        }
        // Globals may be declared again, as `extern` does; they are then one variable.
        let earlier = self.globals.exact(name).filter(|(_, other)| *other == ty);
        let earlier = earlier.filter(|_| is_global || base.is_extern).map(|(address, _)| *address);
        let slot = match earlier {
            Some(address) => Slot::global(address),
            None if !is_global && self.scope().values.exact(name).is_some() => {
                return self.fail(format!("`{name}` is already declared in this block"));
            }
            None if is_global && self.globals.exact(name).is_some() => {
                return self.fail(format!("`{name}` is already declared with another type"));
            }
            None if is_global || base.is_static => self.reserve_global(self.records.slots(&ty))?,
            None => self.reserve(self.records.slots(&ty)),
        };
        self.check_size()?;
        if is_global {
            self.globals.insert(name, (slot.offset.into(), ty.clone()));
        }
        let mut variable = Value::variable(ty, slot);
        let is_const = base.is_const && declarator.pointers == 0;
        self.strict = is_set;
        let known = match initialiser {
            Some(value) if base.is_static && !is_global => {
                self.initialise_once(&variable, &value)?
            }
            Some(value) => self.initialise(&variable, &value)?,
            None if slot.is_local() => {
                self.emit(Code::Clear, [slot; 3], self.records.slots(&variable.ty));
                None
            }
            None => None,
        };
        self.strict = false;
        self.note_local(name, &variable);
        if is_const {
            variable.access = Access::ReadOnly;
            variable.place = known.map_or(variable.place, Place::Constant);
        }
        self.scope().values.insert(name, variable);
        Ok(())
    }

    fn reference(&mut self, name: &str, ty: Type, to: Option<&Expression>) -> CompileResult<()> {
        let Some(to) = to else {
            return self.fail(format!("the reference `{name}` needs a variable to refer to"));
        };
        let slot = if self.scopes.len() == 1 { self.reserve_global(1)? } else { self.reserve(1) };
        let target = self.expression(to)?;
        let address = self.bind_reference(target, &ty, false)?;
        self.store(&Value::variable(address.ty.clone(), slot), address)?;
        let value = Value { ty, place: Place::Indirect(slot, 0), access: Access::Writable };
        self.note_local(name, &value);
        self.scope().values.insert(name, value);
        Ok(())
    }

    /// The type in a cast or `sizeof`.
    pub(super) fn written_type(&mut self, written: &Parameter) -> CompileResult<Type> {
        let base = self.base_type(&written.base)?;
        self.full_type(&base, &written.declarator, None)
    }

    pub(super) fn base_type(&mut self, base: &Base) -> CompileResult<Type> {
        self.at = base.at;
        match &base.kind {
            BaseKind::BuiltIn(ty) => Ok(ty.clone()),
            BaseKind::Named(name) => self.named_type(name),
            BaseKind::Record { tag, is_union, fields } => {
                let index = self.tagged_record(tag.as_ref(), fields.is_some());
                if let Some(fields) = fields {
                    self.define_record(index, fields, *is_union)?;
                }
                Ok(Type::Record(index))
            }
            BaseKind::Enum { tag, base, members } => {
                let widest = self.enum_members(members)?;
                let ty = base.clone().filter(|base| *base != Type::INT).unwrap_or(widest);
                if let Some(tag) = tag {
                    self.scope().types.insert(tag, ty.clone());
                }
                Ok(ty)
            }
        }
    }

    fn named_type(&self, name: &str) -> CompileResult<Type> {
        let scopes = || self.scopes.iter().rev().map(|scope| &scope.types);
        let declared = scopes().find_map(|types| types.exact(name));
        let declared = declared.or_else(|| scopes().find_map(|types| types.find(name)));
        declared.cloned().or_else(|| headers::named_type(name)).map(Ok).unwrap_or_else(|| {
            let built_in = ["int", "long", "float", "bool", "byte", "string", "void", "task"];
            let hint = suggestion(name, scopes().flat_map(|types| types.names()).chain(built_in));
            self.fail(format!("there is no type `{name}`{hint}"))
        })
    }

    fn tagged_record(&mut self, tag: Option<&Name>, defines: bool) -> usize {
        let earlier =
            tag.and_then(|tag| self.scopes.iter().rev().find_map(|scope| scope.types.exact(tag)));
        if let Some(&Type::Record(index)) = earlier
            && (!defines || self.records.0[index].layout.is_empty())
        {
            return index;
        }
        let index = self.records.0.len();
        let name = tag.map_or("struct", |tag| tag).into();
        self.records.0.push(Record { name, ..Record::default() });
        if let Some(tag) = tag {
            self.scope().types.insert(tag, Type::Record(index));
        }
        index
    }

    fn define_record(
        &mut self,
        index: usize,
        fields: &[Declaration],
        is_union: bool,
    ) -> CompileResult<()> {
        let mut record = Record { name: self.records.0[index].name.clone(), ..Record::default() };
        for Declaration { base, declarators } in fields {
            let is_anonymous =
                declarators.is_empty() && matches!(base.kind, BaseKind::Record { tag: None, .. });
            let base = self.base_type(base)?;
            let unnamed = is_anonymous.then(Declarator::default);
            for declarator in declarators.iter().chain(&unnamed) {
                let ty = if is_anonymous {
                    base.clone()
                } else {
                    self.full_type(&base, declarator, None)?
                };
                if self.records.slots(&ty) == 0 {
                    return self.fail(format!("a field cannot be {}", self.describe(&ty)));
                }
                let layout: Vec<Scalar> = self.records.layout(&ty).collect();
                let offset = if is_union { 0 } else { record.layout.len() };
                let shared = &record.layout[offset..];
                if shared.iter().zip(&layout).any(|(old, new)| old.bytes() != new.bytes()) {
                    return self.fail("a union of numbers of different sizes is not implemented");
                }
                record.layout.extend(layout.iter().skip(shared.len()));
                match ty {
                    Type::Record(inner) if is_anonymous => {
                        record.adopt(&self.records.0[inner], offset)
                    }
                    _ => {
                        record.field_indices.insert(&declarator.name, record.fields.len());
                        record.fields.push(Field { ty, offset });
                    }
                }
                self.type_slots += layout.len();
                if record.layout.len().max(self.type_slots / 1000) > limits::VARIABLE_SLOTS {
                    return self.too_much_memory();
                }
            }
        }
        if record.layout.is_empty() {
            return self.fail("a struct needs at least one field");
        }
        if !self.records.0[index].layout.is_empty() {
            return self.fail(format!("`{}` is defined inside itself", record.name));
        }
        self.records.0[index] = record;
        Ok(())
    }

    /// Declares the members, and returns a type that can hold them all.
    fn enum_members(&mut self, members: &[Declarator]) -> CompileResult<Type> {
        let own = Type::enumeration(self.enumerations);
        self.enumerations = self.enumerations.saturating_add(1);
        let (mut next, mut widest) = (0, own.clone());
        for member in members {
            if let Some(value) = &member.initialiser {
                next = self.integer_constant(value)?;
            }
            let mut value = Value::integer(next);
            if value.ty == Type::LONG {
                widest = Type::LONG;
            } else {
                value.ty = own.clone();
            }
            self.scope().values.insert(&member.name, value);
            next = next.wrapping_add(1);
        }
        Ok(widest)
    }

    /// Applies a declarator's pointers and dimensions to `base`. An omitted dimension comes from
    /// `initialiser`. With none, an omitted first dimension makes a pointer.
    pub(super) fn full_type(
        &mut self,
        base: &Type,
        declarator: &Declarator,
        initialiser: Option<&Expression>,
    ) -> CompileResult<Type> {
        self.at = declarator.at;
        if base.depth() + declarator.pointers + declarator.dimensions.len() > limits::TYPE_DEPTH {
            let limit = limits::TYPE_DEPTH;
            return self.fail(format!("this type is over the limit of {limit} dimensions"));
        }
        let mut ty = (0..declarator.pointers).fold(base.clone(), |ty, _| ty.pointer());
        for (place, dimension) in declarator.dimensions.iter().enumerate().rev() {
            let length = match (dimension, initialiser.map(|value| &value.kind)) {
                (Some(length), _) => self.integer_constant(length)?.max(0) as usize,
                _ if place > 0 => match initialiser.and_then(|value| longest_row(value, place)) {
                    Some(length) => length,
                    None => {
                        return self.fail(
                            "a size after an array's first may be left out only if each row of \
                             its initial value is in braces",
                        );
                    }
                },
                (None, Some(ExprKind::Text(bytes))) => bytes.len() + 1,
                (None, Some(ExprKind::List(items))) => self.count_elements(&ty, items),
                _ => return Ok(ty.pointer()),
            };
            self.at = declarator.at;
            if length == 0 || self.records.slots(&ty) == 0 {
                return self.fail(format!("the array `{}` holds nothing", declarator.name));
            }
            ty = Type::Array(ty.into(), length);
            if self.records.slots(&ty) > limits::VARIABLE_SLOTS {
                return self.too_much_memory();
            }
        }
        if let Some(facts) = &mut self.facts {
            facts.record_declarator(declarator, &ty);
        }
        Ok(ty)
    }

    pub(super) fn integer_constant(&mut self, expression: &Expression) -> CompileResult<i32> {
        let value = self.expression(expression)?;
        self.at = expression.at;
        let known = self.convert(value, &Type::LONG)?.as_constant();
        known.map_or_else(|| self.fail("this must be a constant"), Ok)
    }
}

/// The length of the longest row that is `depth` braces deep in an initial value.
fn longest_row(value: &Expression, depth: usize) -> Option<usize> {
    match &value.kind {
        ExprKind::Text(bytes) if depth == 0 => Some(bytes.len() + 1),
        ExprKind::List(items) if depth == 0 => Some(items.len()),
        ExprKind::List(rows) => {
            rows.iter().try_fold(0, |longest, row| Some(longest_row(row, depth - 1)?.max(longest)))
        }
        _ => None,
    }
}
