//! Limits that bound the memory needed to read a file. The body and its lines may have any length.
//! `docs/reference/limits.md` states the limits for users.

/// The most bits in a bus.
pub(crate) const BUS_BITS_MAX: usize = 1 << 16;
/// The longest word, which has room for a value of the widest bus.
pub(crate) const TOKEN_BYTES_MAX: usize = BUS_BITS_MAX + 1;
/// The longest section, from a keyword such as `$comment` to its `$end`.
pub(crate) const SECTION_BYTES_MAX: u64 = 1 << 20;
/// The longest header, up to `$enddefinitions`.
pub(crate) const HEADER_BYTES_MAX: u64 = 16 << 20;
/// The most `$var` declarations.
pub(crate) const VARS_MAX: usize = 1 << 16;
/// The longest name, including its scopes. This also bounds how deeply scopes nest.
pub(crate) const PATH_BYTES_MAX: usize = 512;
/// How much of a line is looked at to tell what it is, when it is not VCD.
pub(crate) const FOREIGN_LINE_BYTES_MAX: usize = 1024;
/// The most names that one message lists.
pub(crate) const LISTED_NAMES_MAX: usize = 24;
