//! What a file may ask of memory. The body's length and a line's length are free.
//! `docs/limits.md` states them for users.

/// Bits in a bus.
pub(crate) const BUS_BITS_MAX: usize = 1 << 16;
/// A word of the file, with room for a value of the widest bus.
pub(crate) const TOKEN_BYTES_MAX: usize = BUS_BITS_MAX + 1;
/// From a keyword such as `$comment` to its `$end`.
pub(crate) const SECTION_BYTES_MAX: u64 = 1 << 20;
/// Everything before `$enddefinitions`.
pub(crate) const HEADER_BYTES_MAX: u64 = 16 << 20;
/// `$var` declarations.
pub(crate) const VARS_MAX: usize = 1 << 16;
/// A name with its scopes. This also bounds how deep scopes nest.
pub(crate) const PATH_BYTES_MAX: usize = 512;
/// How much of a line is looked at to tell what it is, when it is not VCD.
pub(crate) const FOREIGN_LINE_BYTES_MAX: usize = 1024;
/// Names listed in one message.
pub(crate) const LISTED_NAMES_MAX: usize = 24;
