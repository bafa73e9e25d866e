//! The keys of a table that no one type reads.

use super::{Field, Form};

/// The loader accepts these names and no others, so none can lack a description.
#[derive(Debug, Clone, Copy)]
pub struct Keys(pub &'static [(&'static str, &'static str, LazyForm)]);

type LazyForm = fn() -> Form;

/// Makes [`Keys`] of entries `name = form`, each under a doc comment.
#[macro_export]
macro_rules! keys {
    ($($(#[doc = $line:literal])+ $name:ident = $form:expr,)+) => {
        $crate::Keys(&[$((stringify!($name), concat!($($line),+), || $form)),+])
    };
}

impl Keys {
    /// No key at all.
    pub const NONE: Self = Self(&[]);

    pub fn names(self) -> Vec<&'static str> {
        self.0.iter().map(|&(name, ..)| name).collect()
    }

    pub fn fields(self) -> Vec<Field> {
        self.0.iter().map(|&(name, about, form)| Field::new(name, about, form())).collect()
    }
}
