//! Describing the keys of a table that is not deserialized into a single type.

use super::{Field, Form};

/// A table's keys, each with its name, description and form. The loader accepts only these names,
/// so no key can lack a description.
#[derive(Debug, Clone, Copy)]
pub struct Keys(pub &'static [(&'static str, &'static str, LazyForm)]);

type LazyForm = fn() -> Form;

/// Builds [`Keys`] from entries of the form `name = form`, each with a doc comment.
#[macro_export]
macro_rules! keys {
    ($($(#[doc = $line:literal])+ $name:ident = $form:expr,)+) => {
        $crate::Keys(&[$((stringify!($name), concat!($($line),+), || $form)),+])
    };
}

impl Keys {
    /// The empty set of keys.
    pub const NONE: Self = Self(&[]);

    /// The name of each key.
    pub fn names(self) -> Vec<&'static str> {
        self.0.iter().map(|&(name, ..)| name).collect()
    }

    /// The description of each key.
    pub fn fields(self) -> Vec<Field> {
        self.0.iter().map(|&(name, about, form)| Field::new(name, about, form())).collect()
    }
}
