//! The limits on a program. Each is far beyond what fits on a brick.
//! `docs/reference/limits.md` states them for users.

/// Bytes in the main file and all its includes together.
pub(crate) const SOURCE_BYTES: usize = 2 << 20;
/// The nesting depth of includes.
pub(crate) const INCLUDE_DEPTH: usize = 32;
/// `#include` lines that are followed.
pub(crate) const INCLUDES: usize = 1000;
/// Tokens that macros produce or take as arguments, in all.
pub(crate) const MACRO_TOKENS: usize = 500_000;
/// Parameters of one macro.
pub(crate) const MACRO_PARAMETERS: usize = 128;
/// Bytes in one token that `#` or `##` makes.
pub(crate) const MACRO_TOKEN_BYTES: usize = 1024;
/// The nesting depth of blocks, brackets, prefix operators and macro calls.
pub const NESTING: usize = 100;
/// Array dimensions and levels of pointer in one type.
pub const TYPE_DEPTH: usize = 16;
/// Scalars in all globals and literals together, and in the locals of one function.
pub const VARIABLE_SLOTS: usize = 32_000;
/// Opcodes in the whole program.
pub const OPCODES: usize = 500_000;
/// Functions in the whole program.
pub const FUNCTIONS: usize = 2000;
/// Tasks, including `main`.
pub const TASKS: usize = 20;
/// The depth of one task's call stack.
pub const CALL_DEPTH: usize = 256;
/// Warnings that are kept.
pub const WARNINGS: usize = 100;
/// Bytes in all the files that a running program makes.
pub const FILE_BYTES: usize = 128 << 10;
/// Files that a running program has open at once.
pub const OPEN_FILES: usize = 16;
/// A width or a precision in a format. Larger values are clamped to this.
pub const FORMAT_FIELD: usize = 100;
