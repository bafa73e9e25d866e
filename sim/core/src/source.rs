//! Places in a firmware's source, and what was written there.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A line of the firmware's source.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SourceLine {
    /// The file's path.
    pub file: String,
    /// The line's number, from 1.
    pub line: u32,
    /// The function that it is in, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// The line itself without its indent, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// Where one of the firmware's tasks is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaskStack {
    /// The task's name.
    pub task: String,
    /// Its active calls, innermost first.
    pub calls: Vec<SourceLine>,
}

/// A value of a global, and the write that put it there.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Variable {
    /// The global, or the part of one, such as `board[5][5]`.
    pub name: String,
    /// The value, as the program would spell it.
    pub value: String,
    /// When it was written, in seconds from the start. An initial value has no time.
    pub time: Option<f64>,
    /// The line that wrote it. An initial value has none, nor has one that a step set.
    pub source: Option<SourceLine>,
}

impl SourceLine {
    /// The file's name without its folders, whichever system wrote the path.
    pub fn file_name(&self) -> &str {
        self.file.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        self.function.iter().try_for_each(|function| write!(f, " in {function}"))
    }
}
