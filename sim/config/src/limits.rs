//! Limits on the size of input. Anything larger is rejected before it is run.

/// The maximum size of one scenario file, in bytes.
pub const FILE_BYTES: u64 = 1 << 20;
/// The maximum number of files that one scenario may include through `extends`.
pub(crate) const FILES: usize = 64;
/// The maximum depth of tables, lists and dotted keys.
pub(crate) const NESTING: usize = 16;
