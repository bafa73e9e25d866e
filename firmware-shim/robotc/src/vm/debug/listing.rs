//! A program's source as it was compiled, and the line of each opcode.

use std::path::PathBuf;

use crate::{bytecode::Code, program::Compiled};

/// A line in a [`Listing`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The file's index.
    pub file: usize,
    /// The line's index in that file. A patch can make it differ from the line's number.
    pub row: usize,
}

/// A program's files, as patched.
pub struct Listing {
    /// The files, with the main one first.
    pub files: Vec<SourceFile>,
    /// The line of each op, unless it is built in or a test's step.
    pub(super) places: Vec<Option<Place>>,
    /// Whether each op begins a line, and so is somewhere to stop.
    pub(super) begins_line: Vec<bool>,
    /// Whether each op begins a line, or another round of a loop that is all on one line.
    pub(super) begins_round: Vec<bool>,
}

/// One file of a program.
pub struct SourceFile {
    /// Its path.
    pub path: PathBuf,
    /// Its lines.
    pub lines: Vec<Line>,
}

/// One line of a file.
pub struct Line {
    /// Its number in the file as that is on disk.
    pub number: u32,
    /// Its text.
    pub text: String,
    /// Whether the program can stop there.
    pub has_code: bool,
}

impl Listing {
    pub(super) fn new(Compiled { code, sources, .. }: &Compiled) -> Self {
        let own: Vec<_> = (0..sources.count())
            .filter(|&file| sources.paths().any(|path| path == sources.path(file)))
            .collect();
        let line = |(number, text)| Line { number, text, has_code: false };
        let mut files: Vec<_> = (own.iter())
            .map(|&file| SourceFile {
                path: sources.path(file).to_owned(),
                lines: sources.lines(file).map(line).collect(),
            })
            .collect();
        let places: Vec<_> = (code.positions.iter())
            .map(|at| {
                let file = own.iter().position(|&file| file == at.file)?;
                let row = (at.line as usize).checked_sub(1)?;
                (row < files[file].lines.len()).then_some(Place { file, row })
            })
            .collect();

        let mut begins_line: Vec<_> =
            (0..places.len()).map(|op| op == 0 || places[op] != places[op - 1]).collect();
        for entry in code.routines.iter().filter_map(|routine| routine.entry) {
            begins_line[entry as usize] = true;
        }
        // A loop begins with a jump to its test, and one stop on that line is enough.
        for (at, op) in code.ops.iter().enumerate().filter(|(_, op)| op.code == Code::Jump) {
            let target = op.extra as usize;
            if target > at && places.get(target) == Some(&places[at]) && begins_line[target] {
                begins_line[at] = false;
            }
        }
        for (begins, place) in begins_line.iter_mut().zip(&places) {
            match place {
                Some(Place { file, row }) => files[*file].lines[*row].has_code |= *begins,
                None => *begins = false,
            }
        }
        let mut begins_round = begins_line.clone();
        for (at, op) in code.ops.iter().enumerate() {
            let target = op.extra as usize;
            if (op.code == Code::Jump || op.code.is_branch())
                && target <= at
                && places[target] == places[at]
            {
                begins_round[target] = places[at].is_some();
            }
        }
        Self { files, places, begins_line, begins_round }
    }

    /// The line at a place.
    pub fn line(&self, Place { file, row }: Place) -> &Line {
        &self.files[file].lines[row]
    }

    /// The first line from this one on at which the program can stop.
    pub fn next_code(&self, Place { file, row }: Place) -> Option<Place> {
        let lines = self.files.get(file)?.lines.get(row..)?;
        Some(Place { file, row: row + lines.iter().position(|line| line.has_code)? })
    }
}
