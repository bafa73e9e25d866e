//! How much input is accepted. Anything larger is refused before it is run.

/// The size of one scenario file.
pub const FILE_BYTES: u64 = 1 << 20;
/// The files that one scenario may be made of, through `extends`.
pub(crate) const FILES: usize = 64;
/// The parts of a dotted key, and the levels of tables and lists.
pub(crate) const NESTING: usize = 16;
