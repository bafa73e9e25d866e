//! The keys of a table that no one type reads.

use super::{Field, Form};

/// The loader accepts these names and no others, so none can lack a description.
#[derive(Clone, Copy)]
pub(crate) struct Keys(pub &'static [(&'static str, &'static str, LazyForm)]);

type LazyForm = fn() -> Form;

/// Makes [`Keys`] of entries `name = form`, each under a doc comment.
macro_rules! keys {
    ($($(#[doc = $line:literal])+ $name:ident = $form:expr,)+) => {
        $crate::schema::Keys(&[$((stringify!($name), concat!($($line),+), || $form)),+])
    };
}
pub(crate) use keys;

impl Keys {
    pub(crate) fn names(self) -> Vec<&'static str> {
        self.0.iter().map(|&(name, ..)| name).collect()
    }

    pub(crate) fn fields(self) -> Vec<Field> {
        self.0.iter().map(|&(name, about, form)| Field::new(name, about, form())).collect()
    }
}
