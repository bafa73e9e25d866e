//! Types and their memory layout. Every scalar has its own 32-bit slot, whatever its size on the
//! brick; sizes in bytes matter only to `sizeof`, `memset` and similar functions.

use std::sync::Arc;

use crate::names::{Names, suggestion};

/// Characters in a `string`, with the terminator.
pub const STRING_SLOTS: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    /// Like `Byte`, but joins a string as a character, not as a number.
    Char,
    Byte,
    UnsignedByte,
    Int,
    /// An `Int` that overloads can tell from others.
    Enum(u16),
    Long,
    Float,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    Void,
    Scalar(Scalar),
    String,
    Pointer(Arc<Type>),
    Array(Arc<Type>, usize),
    /// A struct or union, by its index in [`Records`].
    Record(usize),
}

#[derive(Debug, Default)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Field>,
    pub field_indices: Names<usize>,
    /// What is in each slot; empty until the fields are known.
    pub layout: Vec<Scalar>,
}

#[derive(Debug, Clone)]
pub struct Field {
    pub ty: Type,
    pub offset: usize,
}

#[derive(Debug, Default)]
pub struct Records(pub Vec<Record>);

/// Why a field could not be looked up.
#[derive(Debug, thiserror::Error)]
pub enum FieldError {
    #[error("{ty} has no fields")]
    NotARecord { ty: String },
    #[error("`{record}` has no field `{name}`{hint}")]
    NoSuchField { record: String, name: String, hint: String },
}

impl Scalar {
    pub fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::Char | Self::Byte | Self::UnsignedByte => 1,
            Self::Int | Self::Enum(_) => 2,
            Self::Long | Self::Float => 4,
        }
    }

    /// The bits of a slot that only repeat the sign.
    pub fn spare_bits(self) -> u8 {
        32 - 8 * self.bytes() as u8
    }

    /// Wraps an integer to this type.
    pub fn wrap(self, value: i32) -> i32 {
        match self {
            Self::Bool => (value != 0).into(),
            Self::UnsignedByte => value & 0xFF,
            _ => value << self.spare_bits() >> self.spare_bits(),
        }
    }

    /// Converts a float to this integer type, saturating at its limits.
    pub fn saturate(self, value: f32) -> i32 {
        (value as i32).clamp(self.range().0, self.range().1)
    }

    /// The smallest and largest integers that the type can hold.
    pub fn range(self) -> (i32, i32) {
        match self {
            Self::Bool => (0, 1),
            Self::UnsignedByte => (0, 255),
            _ => (i32::MIN >> self.spare_bits(), i32::MAX >> self.spare_bits()),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Char => "char",
            Self::Byte => "byte",
            Self::UnsignedByte => "ubyte",
            Self::Int | Self::Enum(_) => "int",
            Self::Long => "long",
            Self::Float => "float",
        }
    }
}

impl Type {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const CHAR: Self = Self::Scalar(Scalar::Char);
    pub const INT: Self = Self::Scalar(Scalar::Int);
    pub const LONG: Self = Self::Scalar(Scalar::Long);
    pub const FLOAT: Self = Self::Scalar(Scalar::Float);
    pub const MOTOR: Self = Self::Scalar(Scalar::Enum(0));
    pub const SENSOR: Self = Self::Scalar(Scalar::Enum(1));

    /// The type of the program's enumeration with this number.
    pub fn enumeration(number: u16) -> Self {
        Self::Scalar(Scalar::Enum(number.saturating_add(2)))
    }

    pub fn pointer(self) -> Self {
        Self::Pointer(Arc::new(self))
    }

    /// Whether a value of this type is one operand.
    pub fn is_simple(&self) -> bool {
        matches!(self, Self::Scalar(_) | Self::Pointer(_))
    }

    /// The type that indexing gives.
    pub fn element(&self) -> Option<&Self> {
        match self {
            Self::Pointer(element) | Self::Array(element, _) => Some(element),
            Self::String => Some(&Self::CHAR),
            _ => None,
        }
    }

    /// A string, or an array of or pointer to characters.
    pub fn is_text(&self) -> bool {
        use Scalar::{Byte, Char, UnsignedByte};
        matches!(self.element(), Some(Self::Scalar(Char | Byte | UnsignedByte)))
    }

    pub fn depth(&self) -> usize {
        self.element().map_or(0, |element| element.depth() + 1)
    }

    /// Whether a variable of one type can stand for one of the other.
    pub fn matches(&self, other: &Self) -> bool {
        use Scalar::{Byte, Char, Enum, Int};
        match (self, other) {
            (Self::Scalar(Char | Byte), Self::Scalar(Char | Byte)) => true,
            (Self::Scalar(Int | Enum(_)), Self::Scalar(Int | Enum(_))) => true,
            _ => self == other,
        }
    }
}

impl Record {
    /// Makes the fields of a member that has no name this record's own. It starts at `offset`.
    pub fn adopt(&mut self, member: &Self, offset: usize) {
        for name in member.field_indices.names() {
            let index = member.field_indices.exact(name).copied().unwrap_or_default();
            self.field_indices.insert(name, self.fields.len() + index);
        }
        let moved = |field: &Field| Field { offset: field.offset + offset, ..field.clone() };
        self.fields.extend(member.fields.iter().map(moved));
    }
}

impl Records {
    pub fn slots(&self, ty: &Type) -> usize {
        match ty {
            Type::Void => 0,
            Type::Scalar(_) | Type::Pointer(_) => 1,
            Type::String => STRING_SLOTS,
            Type::Array(element, length) => self.slots(element).saturating_mul(*length),
            Type::Record(index) => self.0[*index].layout.len(),
        }
    }

    /// The pattern of scalars that repeats through a value of this type. It is never empty.
    pub fn pattern(&self, ty: &Type) -> Vec<Scalar> {
        match ty {
            Type::Scalar(scalar) => vec![*scalar],
            Type::Pointer(_) => vec![Scalar::Long],
            Type::Array(element, _) => self.pattern(element),
            Type::Record(index) if self.slots(ty) > 0 => self.0[*index].layout.clone(),
            _ => vec![Scalar::Char],
        }
    }

    pub fn layout(&self, ty: &Type) -> impl Iterator<Item = Scalar> + use<> {
        self.pattern(ty).into_iter().cycle().take(self.slots(ty))
    }

    pub fn field(&self, ty: &Type, name: &str) -> Result<&Field, FieldError> {
        let Type::Record(index) = ty else {
            return Err(FieldError::NotARecord { ty: self.describe(ty) });
        };
        let record = &self.0[*index];
        record.field_indices.find(name).map(|&index| &record.fields[index]).ok_or_else(|| {
            let hint = suggestion(name, record.field_indices.names());
            FieldError::NoSuchField { record: record.name.clone(), name: name.to_owned(), hint }
        })
    }

    /// The type as it would be written, in backquotes.
    pub fn describe(&self, ty: &Type) -> String {
        let (mut inner, mut suffix) = (ty, String::new());
        loop {
            let name = match inner {
                Type::Void => "void",
                Type::Scalar(scalar) => scalar.name(),
                Type::String => "string",
                Type::Record(index) => &self.0[*index].name,
                Type::Pointer(target) => {
                    suffix.insert(0, '*');
                    inner = target;
                    continue;
                }
                Type::Array(element, length) => {
                    suffix += &format!("[{length}]");
                    inner = element;
                    continue;
                }
            };
            return format!("`{name}{suffix}`");
        }
    }
}
