//! Naming a program's globals from outside, and reading them.

use std::{fmt, ops::Range};

use boardbench_robotc_syntax::{
    names::suggestion,
    source::decode,
    types::{FieldError, Records, STRING_SLOTS, Scalar, Type},
};

use crate::{Program, bytecode::to_float, program::Compiled};

/// A number or string in a program's globals. It is valid only for the program that it came from.
#[derive(Debug, Clone, PartialEq)]
pub struct Global {
    pub(crate) address: usize,
    shape: Shape,
    can_change: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Shape {
    Integer,
    Float,
    Text { slots: usize },
}

/// What a [`Global`] holds.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Any whole number; a `bool` is 0 or 1.
    Integer(i64),
    /// A `float`, as the shortest decimal that stands for it, so that `0.1` reads as 0.1.
    Float(f64),
    /// A `string` or an array of `char`.
    Text(String),
}

/// Why a path names no number or string in a program's globals.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct GlobalError(#[from] PathError);

#[derive(Debug, thiserror::Error)]
enum PathError {
    #[error("the program has no global `{name}`{hint}")]
    Unknown { name: String, hint: String },
    #[error(transparent)]
    Field(#[from] FieldError),
    #[error("expected `.field` or `[index]` at `{rest}`")]
    Syntax { rest: String },
    #[error("{ty} cannot be indexed")]
    NotAnArray { ty: String },
    #[error("index {index} of `{name}` is not from 0 to {}", length - 1)]
    OutOfBounds { index: String, name: String, length: usize },
    #[error("`{path}` is {ty}; name one number or string in it")]
    Composite { path: String, ty: String },
}

impl Program {
    /// Each number and string in the program's globals with its name, simplest first. A global is
    /// left out entirely if it would make the list longer than `limit`.
    pub fn all_globals(&self, limit: usize) -> Vec<(String, Global)> {
        let Compiled { globals, records, constants, .. } = &*self.0;
        let roots = globals.names().filter_map(|name| Some((name, globals.exact(name)?)));
        let mut roots: Vec<_> = roots.collect();
        roots.sort_by_key(|(_, (_, ty))| if *ty == Type::String { 1 } else { records.slots(ty) });
        let mut parts = Vec::new();
        for (name, (address, ty)) in roots {
            if parts.len() + records.slots(ty) <= limit {
                add_parts(name.to_owned(), (*address, ty), records, &mut parts);
            }
        }
        for (_, global) in &mut parts {
            global.can_change = constants.can_change(global.address);
        }
        parts
    }

    /// Finds a global or constant, or a part of one: `currentX`, `latest.X`, `board[5][5]`.
    pub fn global(&self, path: &str) -> Result<Global, GlobalError> {
        let Compiled { records, constants, skipped_names, .. } = &*self.0;
        let ((address, ty), (name, _)) = (self.find(path)?, split_name(path));
        let Some(global) = Global::at(address, ty) else {
            let ty = records.describe(ty);
            return Err(PathError::Composite { path: path.into(), ty }.into());
        };
        let can_change = constants.can_change(address)
            || skipped_names.iter().any(|skipped| skipped.eq_ignore_ascii_case(name));
        Ok(Global { can_change, ..global })
    }

    /// Each number and `string` in a global, or in a part of one, with its name.
    pub fn parts(&self, path: &str) -> Result<Vec<(String, Global)>, GlobalError> {
        let mut parts = Vec::new();
        add_parts(path.trim().to_owned(), self.find(path)?, &self.0.records, &mut parts);
        if parts.is_empty() {
            parts.push((path.to_owned(), self.global(path)?));
        }
        Ok(parts)
    }

    fn find(&self, path: &str) -> Result<(usize, &Type), GlobalError> {
        let Compiled { globals, records, .. } = &*self.0;
        let (name, mut rest) = split_name(path);
        let Some((address, ty)) = globals.find(name) else {
            let hint = suggestion(name, globals.names());
            return Err(PathError::Unknown { name: name.into(), hint }.into());
        };
        let (mut address, mut ty) = (*address, ty);
        while !rest.is_empty() {
            if let Some(after) = rest.strip_prefix('.') {
                let (name, after) = split_name(after);
                let field = records.field(ty, name).map_err(PathError::Field)?;
                (address, ty, rest) = (address + field.offset, &field.ty, after);
                continue;
            }
            let Some((index, after)) =
                rest.strip_prefix('[').and_then(|inside| inside.split_once(']'))
            else {
                return Err(PathError::Syntax { rest: rest.into() }.into());
            };
            let (element, length) = match ty {
                Type::Array(element, length) => (&**element, *length),
                Type::String => (&Type::CHAR, STRING_SLOTS),
                _ => return Err(PathError::NotAnArray { ty: records.describe(ty) }.into()),
            };
            let Some(index) = index.trim().parse::<usize>().ok().filter(|&index| index < length)
            else {
                return Err(PathError::OutOfBounds {
                    index: index.into(),
                    name: name.into(),
                    length,
                }
                .into());
            };
            (address, ty, rest) = (address + index * records.slots(element), element, after.trim());
        }
        Ok((address, ty))
    }
}

/// Lists the numbers and strings in a variable. An array of `char` is so many numbers, since it is
/// as often a board as a text.
pub(crate) fn add_parts(
    name: String,
    (address, ty): (usize, &Type),
    records: &Records,
    parts: &mut Vec<(String, Global)>,
) {
    match ty {
        Type::Array(element, length) => {
            for index in 0..*length {
                let element = (address + index * records.slots(element), &**element);
                add_parts(format!("{name}[{index}]"), element, records, parts);
            }
        }
        Type::Record(index) => {
            for part in records.0[*index].field_indices.names() {
                if let Ok(field) = records.field(ty, part) {
                    let field = (address + field.offset, &field.ty);
                    add_parts(format!("{name}.{part}"), field, records, parts);
                }
            }
        }
        _ => parts.extend(Global::at(address, ty).map(|global| (name, global))),
    }
}

fn split_name(path: &str) -> (&str, &str) {
    let (name, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
    (name.trim(), rest)
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Text(text) => write!(f, "{text:?}"),
        }
    }
}

impl Global {
    /// The variable of this type at `address`, if that is a number or a text.
    pub(crate) fn at(address: usize, ty: &Type) -> Option<Self> {
        let shape = match ty {
            Type::Scalar(Scalar::Float) => Shape::Float,
            Type::Scalar(_) => Shape::Integer,
            Type::String => Shape::Text { slots: STRING_SLOTS },
            Type::Array(element, slots) if **element == Type::CHAR => Shape::Text { slots: *slots },
            _ => return None,
        };
        Some(Self { address, shape, can_change: true })
    }

    /// The slots that it takes. A text needs one for each byte, and one for its end.
    pub fn slots(&self) -> Range<usize> {
        self.address..self.address + if let Shape::Text { slots } = self.shape { slots } else { 1 }
    }

    /// Whether its [`Value`] is text, not a number.
    pub fn is_text(&self) -> bool {
        matches!(self.shape, Shape::Text { .. })
    }

    /// Whether anything in the program writes to the global, including code that `#if` leaves out.
    pub fn can_change(&self) -> bool {
        self.can_change
    }

    /// The number truncated to an integer, or the first character of a string.
    #[inline]
    pub(crate) fn as_integer(&self, memory: &[i32]) -> i32 {
        match self.shape {
            Shape::Float => to_float(memory[self.address]) as i32,
            _ => memory[self.address],
        }
    }

    pub(crate) fn read(&self, memory: &[i32]) -> Value {
        let first = memory[self.address];
        match self.shape {
            Shape::Integer => Value::Integer(first.into()),
            Shape::Float => Value::Float(to_float(first).to_string().parse().unwrap_or(f64::NAN)),
            Shape::Text { slots } => {
                let bytes = memory[self.address..][..slots].iter().map(|&slot| slot as u8);
                Value::Text(decode(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()))
            }
        }
    }
}
