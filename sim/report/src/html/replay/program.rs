//! What a replay shows of the firmware: its source, where its tasks are, and its globals.

use std::{collections::BTreeMap, path::Path};

use boardbench_core::{Recording, Scenario, SourceLine};
use boardbench_draw::replay_state::sampled_program;
use boardbench_hal::Instant;
use path_clean::PathClean;
use serde::Serialize;

use super::CHARS_MAX;
use crate::html::detail::shortened;

/// With full detail, how many lines are quoted on each side of one that is referred to.
const CONTEXT: u32 = 256;
const CONTEXT_MIN: u32 = 4;
/// The most calls of one task, from the innermost.
const CALLS_MAX: usize = 32;
/// A replay that has had its detail halved more often than this has no globals.
const GLOBALS_HALVINGS_MAX: u32 = 4;

/// A task's name, which is empty for the calls at fault, and its calls from the innermost. Each has
/// the index of a file, a line and a function.
pub(super) type Stack = (String, Vec<(usize, u32, String)>);

#[derive(Default, Serialize)]
pub(super) struct Program {
    files: Vec<File>,
    /// The frames at which the tasks are somewhere new.
    tasks: Vec<(usize, Vec<Stack>)>,
    /// Each global's name, and the frames at which it has a new value.
    globals: Vec<(String, Vec<(usize, String)>)>,
}

#[derive(Serialize)]
struct File {
    path: String,
    lines: BTreeMap<u32, String>,
}

impl Program {
    pub(super) fn stack<'a>(
        &mut self,
        task: &str,
        calls: impl IntoIterator<Item = &'a SourceLine>,
    ) -> Stack {
        let mut place = |call: &SourceLine| {
            let known = self.files.iter().position(|file| file.path == call.file);
            let index = known.unwrap_or_else(|| {
                self.files.push(File { path: call.file.clone(), lines: BTreeMap::new() });
                self.files.len() - 1
            });
            let text = call.text.as_deref().unwrap_or_default();
            self.files[index].lines.entry(call.line).or_insert_with(|| shortened(text, CHARS_MAX));
            (index, call.line, call.function.clone().unwrap_or_default())
        };
        (task.to_owned(), calls.into_iter().take(CALLS_MAX).map(&mut place).collect())
    }

    pub(super) fn sample(
        &mut self,
        recording: &Recording,
        frame: usize,
        time: Instant,
        halvings: u32,
    ) {
        let Some(now) = sampled_program(recording).map(|program| program.frame(time)) else {
            return;
        };
        let tasks = now.tasks.into_iter().map(|task| {
            let line = SourceLine {
                file: task.file,
                line: task.line,
                function: None,
                text: Some(task.code),
            };
            self.stack(&task.task, [&line])
        });
        let tasks: Vec<_> = tasks.collect();
        if self.tasks.last().is_none_or(|(_, last)| *last != tasks) {
            self.tasks.push((frame, tasks));
        }
        let globals = now.globals.into_iter().filter(|_| halvings <= GLOBALS_HALVINGS_MAX);
        for (index, (name, value)) in globals.enumerate() {
            if self.globals.len() == index {
                self.globals.push((name, Vec::new()));
            }
            let changes = &mut self.globals[index].1;
            if changes.last().is_none_or(|(_, last)| *last != value) {
                changes.push((frame, value));
            }
        }
    }

    /// Adds the source around each line that is referred to, as it was compiled.
    pub(super) fn quote(&mut self, scenario: &Scenario, halvings: u32) {
        let (sources, context) =
            (scenario.rig().used_files().sources, (CONTEXT >> halvings).max(CONTEXT_MIN));
        for File { path, lines } in &mut self.files {
            let Some((_, text)) =
                sources.iter().find(|(known, _)| known.clean() == Path::new(path).clean())
            else {
                continue;
            };
            let is_near = |number: u32| {
                lines.range(number.saturating_sub(context)..=number + context).next().is_some()
            };
            let quoted = (1..).zip(text.lines()).filter(|&(number, _)| is_near(number));
            let quoted: Vec<_> =
                quoted.map(|(number, line)| (number, shortened(line, CHARS_MAX))).collect();
            lines.extend(quoted);
        }
    }
}
