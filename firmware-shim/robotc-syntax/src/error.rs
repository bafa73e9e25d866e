//! Compile errors, and their locations in the user's source.

use std::fmt;

use crate::{OptionIndex, limits, position::Position};

/// A place in a source file.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file's path, as it was given or found.
    pub file: String,
    /// The line number, from 1.
    pub line: u32,
    /// The column in bytes, from 1.
    pub column: u32,
}

/// An error that stopped a program from compiling, or a warning about one that compiled.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompileError {
    /// What is wrong.
    pub message: String,
    /// The location, if the problem has one.
    pub location: Option<Location>,
    /// The text of that line, for quoting.
    pub source_line: Option<String>,
    /// The lines before and after that one. A line beyond either end of the file is empty.
    pub lines_around: Box<[String; 2]>,
    /// The option that caused the problem, if any.
    pub option: Option<OptionIndex>,
    /// Whether the program's own file could not be read. The message then names that file.
    pub is_unreadable: bool,
}

/// A compile error before its position is looked up.
#[derive(Debug, Clone)]
pub struct Diagnostic {
    pub at: Position,
    pub message: String,
}

pub type CompileResult<T> = Result<T, Diagnostic>;

pub fn fail<T>(at: Position, message: impl Into<String>) -> CompileResult<T> {
    Err(Diagnostic { at, message: message.into() })
}

/// Adds a warning, unless the list has reached its limit.
pub fn warn(warnings: &mut Vec<Diagnostic>, at: Position, message: impl Into<String>) {
    if warnings.len() < limits::WARNINGS {
        warnings.push(Diagnostic { at, message: message.into() });
    }
}

pub fn too_deep<T>(at: Position) -> CompileResult<T> {
    fail(at, format!("this is nested over the limit of {} deep", limits::NESTING))
}

impl CompileError {
    pub fn without_location(message: String, option: Option<OptionIndex>) -> Self {
        Self {
            message,
            location: None,
            source_line: None,
            lines_around: Box::default(),
            option,
            is_unreadable: false,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for CompileError {}
