//! Describing the keys of a table that is not deserialized into a single type.

use super::Field;

/// A table's keys, each with its name and a function that describes it. The loader accepts only
/// these names, so no key can lack a description.
#[derive(Debug, Clone, Copy)]
pub struct Keys(pub &'static [(&'static str, Describe)]);

type Describe = fn() -> Field;

/// Builds [`Keys`] from entries of the form `name = form`, each with a doc comment. Add `=> value`
/// for a default that is missing from a loaded scenario's settings.
#[macro_export]
macro_rules! keys {
    ($($(#[doc = $line:literal])+ $name:ident = $form:expr $(=> $default:expr)?,)+) => {
        $crate::Keys(&[$((stringify!($name), || {
            $crate::Field::new(stringify!($name), concat!($($line),+), $form)
                $(.with_default($default))?
        })),+])
    };
}

impl Keys {
    /// The empty set of keys.
    pub const NONE: Self = Self(&[]);

    /// The name of each key.
    pub fn names(self) -> Vec<&'static str> {
        self.0.iter().map(|&(name, _)| name).collect()
    }

    /// The description of each key.
    pub fn fields(self) -> Vec<Field> {
        self.0.iter().map(|(_, describe)| describe()).collect()
    }
}
