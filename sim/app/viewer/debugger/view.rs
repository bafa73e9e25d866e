//! A program at one moment, arranged for showing. It comes from the run's history or else from a
//! recording's samples, which have no calls and no locals.

use std::{fmt, path::Path};

use boardbench_nxt::ProgramFrame;
use boardbench_robotc::{
    Global,
    debug::{Listing, Part, Place, State},
};

#[derive(Debug, PartialEq)]
pub(in crate::viewer) struct ProgramView {
    pub tasks: Vec<TaskView>,
    pub globals: Vec<Variable>,
    /// Whether it comes from the history.
    pub is_exact: bool,
}

#[derive(Debug, PartialEq)]
pub(in crate::viewer) struct TaskView {
    pub index: usize,
    pub name: String,
    /// The active calls, innermost first.
    pub calls: Vec<CallView>,
}

#[derive(Debug, PartialEq)]
pub(in crate::viewer) struct CallView {
    pub function: String,
    /// The file's name and the line's number, such as `robot.c:12`.
    pub location: String,
    pub text: String,
    pub place: Option<Place>,
    pub depth: usize,
    pub locals: Vec<Variable>,
}

/// A variable, with each number and string in it.
#[derive(Debug, PartialEq)]
pub(in crate::viewer) struct Variable {
    pub name: String,
    pub parts: Vec<PartView>,
}

#[derive(Debug, PartialEq)]
pub(in crate::viewer) struct PartView {
    /// Its full name, such as `board[2][3]`.
    pub name: String,
    pub value: String,
    /// Its value at the last stop, if it has changed since.
    pub was: Option<String>,
    pub variable: Option<Global>,
}

impl ProgramView {
    pub(super) fn exact(state: State, listing: &Listing) -> Self {
        let variables = |parts: Vec<Part>| {
            group(
                parts
                    .into_iter()
                    .map(|part| (part.name, part.value.to_string(), Some(part.variable))),
            )
        };
        let tasks = state.tasks.into_iter().map(|task| {
            let calls = task.calls.into_iter().map(|call| {
                let line = listing.line(call.place);
                CallView {
                    function: call.function,
                    location: location(&listing.files[call.place.file].path, line.number),
                    text: line.text.trim().to_owned(),
                    place: Some(call.place),
                    depth: call.depth,
                    locals: variables(call.locals),
                }
            });
            TaskView { index: task.index, name: task.name, calls: calls.collect() }
        });
        Self { tasks: tasks.collect(), globals: variables(state.globals), is_exact: true }
    }

    pub(super) fn sampled(frame: ProgramFrame) -> Self {
        let tasks = frame.tasks.into_iter().enumerate().map(|(index, line)| {
            let call = CallView {
                function: line.task.clone(),
                location: location(Path::new(&line.file), line.line),
                text: line.code,
                place: None,
                depth: 1,
                locals: Vec::new(),
            };
            TaskView { index, name: line.task, calls: vec![call] }
        });
        let globals = group(frame.globals.into_iter().map(|(name, value)| (name, value, None)));
        Self { tasks: tasks.collect(), globals, is_exact: false }
    }

    pub(super) fn mark_changes(&mut self, before: &Self) {
        mark_changes(&mut self.globals, &before.globals);
        for task in &mut self.tasks {
            let earlier = before.tasks.iter().filter(|other| other.index == task.index);
            let pairs =
                task.calls.iter_mut().rev().zip(earlier.flat_map(|other| other.calls.iter().rev()));
            for (call, earlier) in pairs.take_while(|(a, b)| a.function == b.function) {
                mark_changes(&mut call.locals, &earlier.locals);
            }
        }
    }
}

impl Variable {
    pub(in crate::viewer) fn has_changed(&self) -> bool {
        self.parts.iter().any(|part| part.was.is_some())
    }

    pub(in crate::viewer) fn is_constant(&self) -> bool {
        self.parts
            .iter()
            .all(|part| part.variable.as_ref().is_some_and(|global| !global.can_change()))
    }

    /// Its one number or string, unless it is an array or a struct.
    pub(in crate::viewer) fn scalar(&self) -> Option<&PartView> {
        self.parts.first().filter(|part| part.name == self.name)
    }

    /// The lengths of its two dimensions, if it is such an array of numbers.
    pub(in crate::viewer) fn grid(&self) -> Option<[usize; 2]> {
        let last = self.parts.last()?.name.strip_prefix(&self.name)?;
        let (first, second) = last.strip_prefix('[')?.strip_suffix(']')?.split_once("][")?;
        let lengths = [
            first.parse::<usize>().ok()?.checked_add(1)?,
            second.parse::<usize>().ok()?.checked_add(1)?,
        ];
        (lengths[0].checked_mul(lengths[1]) == Some(self.parts.len())).then_some(lengths)
    }
}

/// Lists the parts on one line, as `--events` prints them.
impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<_> = self.parts.iter().map(|part| part.value.as_str()).collect();
        match self.scalar() {
            Some(part) => write!(f, "{} = {}", self.name, part.value),
            None => write!(f, "{} = {{{}}}", self.name, values.join(", ")),
        }
    }
}

fn location(file: &Path, line: u32) -> String {
    format!("{}:{line}", file.file_name().unwrap_or_default().display())
}

fn group(parts: impl Iterator<Item = (String, String, Option<Global>)>) -> Vec<Variable> {
    let mut variables: Vec<Variable> = Vec::new();
    for (name, value, variable) in parts {
        let root = name.split(['[', '.']).next().unwrap_or_default().to_owned();
        let part = PartView { name, value, was: None, variable };
        match variables.last_mut().filter(|last| last.name == root) {
            Some(last) => last.parts.push(part),
            None => variables.push(Variable { name: root, parts: vec![part] }),
        }
    }
    variables
}

fn mark_changes(variables: &mut [Variable], before: &[Variable]) {
    for variable in variables {
        let earlier =
            before.iter().filter(|old| old.name == variable.name).flat_map(|old| &old.parts);
        for (part, earlier) in variable.parts.iter_mut().zip(earlier) {
            part.was = (part.value != earlier.value).then(|| earlier.value.clone());
        }
    }
}
