//! A ROBOTC program's channels: the line of each task, and the globals.

use std::ops::Range;

use boardbench_core::Tape;
use boardbench_hal::Instant;
use boardbench_robotc::{Global, Probe, Program, Value};
use serde::{Deserialize, Serialize};

/// The first of the tasks' channels. Each holds text: the task's name, file, line number and source
/// line, separated by line breaks.
const TASKS: usize = 1000;
const TASKS_MAX: usize = 24;
const GLOBALS: usize = TASKS + TASKS_MAX;
const GLOBALS_MAX: usize = 2000;
const PERIOD_NANOS: u64 = 50_000_000;

/// How a global's channel is read.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    Integer,
    /// The bits of an `f32`.
    Float,
    Text,
}

pub(crate) struct VmSampler {
    program: Program,
    globals: Vec<(String, Global)>,
}

impl VmSampler {
    pub(crate) fn new(program: &Program) -> Self {
        Self { program: program.clone(), globals: program.all_globals(GLOBALS_MAX) }
    }

    pub(crate) fn globals(&self, probe: &Probe) -> Globals {
        let kind = |global| match probe.read(global) {
            Value::Float(_) => Kind::Float,
            Value::Text(_) => Kind::Text,
            _ => Kind::Integer,
        };
        Globals(self.globals.iter().map(|(name, global)| (name.clone(), kind(global))).collect())
    }

    pub(crate) fn sample(&self, tape: &mut Tape, now: Instant, is_last: bool, probe: &Probe) {
        let nanos = now.nanos();
        if !is_last && !nanos.is_multiple_of(PERIOD_NANOS) {
            return;
        }
        let mut tasks = probe.tasks().into_iter().map(|(task, at)| {
            let code = self.program.source_line(&at).unwrap_or_default();
            format!("{task}\n{}\n{}\n{}", at.file, at.line, code.trim())
        });
        for channel in TASKS..GLOBALS {
            tape.set_text(channel, nanos, &tasks.next().unwrap_or_default());
        }
        for (channel, (_, global)) in (GLOBALS..).zip(&self.globals) {
            match probe.read(global) {
                Value::Integer(number) => tape.set(channel, nanos, number),
                Value::Float(number) => tape.set(channel, nanos, (number as f32).to_bits().into()),
                Value::Text(text) => tape.set_text(channel, nanos, &text),
                _ => {}
            }
        }
    }
}

/// A ROBOTC program at one moment.
#[derive(Debug, Clone, PartialEq)]
pub struct ProgramFrame {
    /// The tasks that are alive.
    pub tasks: Vec<TaskLine>,
    /// Each number or string by its full name, such as `board[2][3]`, with its value as text.
    pub globals: Vec<(String, String)>,
}

/// Where a task is running or waiting.
#[derive(Debug, Clone, PartialEq)]
pub struct TaskLine {
    /// The task's name.
    pub task: String,
    /// The source file.
    pub file: String,
    /// The line number, from 1.
    pub line: u32,
    /// The text of that line, trimmed.
    pub code: String,
}

/// The names of the globals in a recording, and how each one's channel is read.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Globals(Vec<(String, Kind)>);

/// A recorded ROBOTC program.
#[derive(Clone, Copy)]
pub struct ProgramReplay<'a> {
    globals: &'a [(String, Kind)],
    tape: &'a Tape,
}

impl Globals {
    /// The program that has these globals on this tape.
    pub fn on<'a>(&'a self, tape: &'a Tape) -> ProgramReplay<'a> {
        ProgramReplay { globals: &self.0, tape }
    }
}

impl<'a> ProgramReplay<'a> {
    /// The names of the globals that are numbers.
    pub fn numbers(self) -> impl Iterator<Item = &'a str> {
        let numbers = self.globals.iter().filter(|(_, kind)| !matches!(kind, Kind::Text));
        numbers.map(|(name, _)| name.as_str())
    }

    /// A global's value at the start of a span and at each change within it, as seconds and values.
    pub fn changes(self, name: &str, span: Range<Instant>) -> Vec<[f64; 2]> {
        let Some(index) = self.globals.iter().position(|(other, _)| other == name) else {
            return Vec::new();
        };
        let point = |(nanos, value): (u64, i64)| match self.globals[index].1 {
            Kind::Float => [nanos as f64 / 1e9, f32::from_bits(value as u32).into()],
            _ => [nanos as f64 / 1e9, value as f64],
        };
        let changes = self.tape.changes(GLOBALS + index, span.start.nanos()..span.end.nanos());
        changes.into_iter().map(point).collect()
    }

    /// The program as it was last sampled before this moment.
    pub fn frame(self, time: Instant) -> ProgramFrame {
        let (tape, nanos) = (self.tape, time.nanos());
        let task = |channel| {
            let mut parts = tape.text(channel, nanos).splitn(4, '\n').map(str::to_owned);
            let (task, file, line) = (parts.next()?, parts.next()?, parts.next()?.parse().ok()?);
            Some(TaskLine { task, file, line, code: parts.next()? })
        };
        let value = |channel, kind| match kind {
            Kind::Integer => tape.value(channel, nanos).to_string(),
            Kind::Float => format!("{:?}", f32::from_bits(tape.value(channel, nanos) as u32)),
            Kind::Text => format!("{:?}", tape.text(channel, nanos)),
        };
        ProgramFrame {
            tasks: (TASKS..GLOBALS).filter_map(task).collect(),
            globals: (GLOBALS..)
                .zip(self.globals)
                .map(|(channel, (name, kind))| (name.clone(), value(channel, *kind)))
                .collect(),
        }
    }
}
