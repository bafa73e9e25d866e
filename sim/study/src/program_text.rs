//! Finding a varied value in the user's source files, to say which lines to change.

use std::{ops::Range, path::PathBuf};

use boardbench_core::Scenario;
use boardbench_serial::python_constants;
use serde::Serialize;

use crate::{
    declaration::{code_only, initialiser},
    variable::Variable,
};

/// A change to make in a source file.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct LineChange {
    /// The file's path.
    pub file: String,
    /// The line's number, from 1.
    pub line: usize,
    /// The line's current text.
    pub before: String,
    /// The line's text after the change.
    pub after: String,
}

/// The program's files as they are on disk, unpatched. Only ROBOTC, NXC and Python firmware have any.
pub(super) struct ProgramText(Vec<File>);

struct File {
    name: String,
    text: String,
}

/// A span of a file to replace. If the declaration has no value, `lead` goes before the new one.
struct Place {
    file: usize,
    span: Range<usize>,
    lead: &'static str,
}

impl ProgramText {
    pub(super) fn read(scenario: &Scenario) -> Self {
        let file =
            |(path, text): (PathBuf, String)| File { name: path.display().to_string(), text };
        Self(scenario.rig().used_files().sources.into_iter().map(file).collect())
    }

    /// Whether the program's main file has this ending, which tells its language.
    pub(super) fn has_ending(&self, ending: &str) -> bool {
        self.0.first().is_some_and(|file| file.name.to_ascii_lowercase().ends_with(ending))
    }

    /// Returns the value that the program gives to the global or macro that this key names.
    pub(super) fn initial_value(&self, key: &str) -> Option<String> {
        let place = self.declaration(key).filter(|place| place.lead.is_empty())?;
        Some(self.0[place.file].text[place.span].to_owned())
    }

    /// Returns the line changes that give the program these values, and the keys that have no line.
    pub(super) fn changes<'a>(
        &self,
        values: impl Iterator<Item = (&'a Variable, &'a str)>,
    ) -> (Vec<LineChange>, Vec<String>) {
        let (mut edits, mut unplaced) = (Vec::new(), Vec::new());
        for (variable, value) in values.filter(|_| !self.0.is_empty()) {
            let edit = match variable.slot() {
                Some(slot) => {
                    self.find_unique(&slot.filled(slot.number)).zip(Some(slot.filled(value)))
                }
                None => self.declaration(&variable.key).zip(Some(value.to_owned())),
            };
            // If the file already has this value, it is the scenario's override that must change.
            match edit
                .filter(|(place, value)| self.0[place.file].text[place.span.clone()] != **value)
            {
                Some(edit) => edits.push(edit),
                None => unplaced.push(variable.key.clone()),
            }
        }
        // Edit from the end, so that one change does not shift another in the same line.
        edits.sort_by_key(|(place, _)| std::cmp::Reverse((place.file, place.span.start)));
        let mut changes = Vec::<LineChange>::new();
        for (Place { file, span, lead }, value) in edits {
            let File { name, text } = &self.0[file];
            let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
            let line = text[..start].matches('\n').count() + 1;
            if changes.last().is_none_or(|last| (&last.file, last.line) != (name, line)) {
                let end = text[span.end..].find('\n').map_or(text.len(), |at| span.end + at);
                let (before, after) = (text[start..end].to_owned(), text[start..end].to_owned());
                changes.push(LineChange { file: name.clone(), line, before, after });
            }
            let within = span.start - start..span.end - start;
            if let Some(last) =
                changes.last_mut().filter(|last| last.after.get(within.clone()).is_some())
            {
                last.after.replace_range(within, &format!("{lead}{value}"));
            }
        }
        changes.reverse();
        (changes, unplaced)
    }

    fn find_unique(&self, wanted: &str) -> Option<Place> {
        let mut found = self.0.iter().enumerate().flat_map(|(file, File { text, .. })| {
            let place = move |(at, _)| Place { file, span: at..at + wanted.len(), lead: "" };
            text.match_indices(wanted).map(place)
        });
        found.next().filter(|_| found.next().is_none())
    }

    fn declaration(&self, key: &str) -> Option<Place> {
        let name = key.strip_prefix("firmware.set.").or(key.strip_prefix("firmware.define."))?;
        if self.has_ending(".py") {
            let constants = python_constants(&self.0[0].text);
            let (_, span) = constants.into_iter().find(|(known, _)| *known == name)?;
            return Some(Place { file: 0, span, lead: "" });
        }
        // ROBOTC ignores case if no name matches exactly.
        [str::eq as fn(&str, &str) -> bool, str::eq_ignore_ascii_case].iter().find_map(|same| {
            self.0.iter().enumerate().find_map(|(file, File { text, .. })| {
                let (span, lead) = initialiser(&code_only(text), |word| same(word, name))?;
                Some(Place { file, span, lead })
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROGRAM: &str = "// int power = 1; é\n/* power = 2; */ string s = \"power = 3;\";\n\
        #ifndef POLL\n#define POLL  600 // ms\n#endif\n\
        void f(int power) { int pause = 4; }\n\
        int power=-90, pause = min(1, 2), spare;\n\
        task main() { power = 5; wait1Msec(600); }\n";

    #[test]
    fn values_go_into_the_declarations_and_not_into_comments_or_functions() {
        let program = ProgramText(vec![File { name: "a.c".into(), text: PROGRAM.into() }]);
        assert_eq!(program.initial_value("firmware.set.power").unwrap(), "-90");
        let keys = ["set.POWER", "set.pause", "set.spare", "define.POLL", "define.DEBUG"];
        let texts = keys.map(|key| format!("firmware.{key}=7")).into_iter();
        let texts = texts.chain(["wait1Msec({600})=7".to_owned()]);
        let variables: Vec<_> = texts.map(|text| Variable::parse(&text, 1).unwrap()).collect();
        let (changes, unplaced) = program.changes(variables.iter().map(|variable| (variable, "7")));
        assert_eq!(
            changes.iter().map(|change| (change.line, change.after.as_str())).collect::<Vec<_>>(),
            [
                (4, "#define POLL  7 // ms"),
                (7, "int power=7, pause = 7, spare = 7;"),
                (8, "task main() { power = 5; wait1Msec(7); }")
            ]
        );
        assert_eq!(unplaced, ["firmware.define.DEBUG"]);
    }

    #[test]
    fn a_value_goes_into_a_python_scripts_assignment() {
        let text = "def f(POWER=1):\n    pass\nPOWER = 80  # per cent\n";
        let program = ProgramText(vec![File { name: "a.py".into(), text: text.into() }]);
        let variable = Variable::parse("firmware.define.POWER=7", 1).unwrap();
        let (changes, _) = program.changes([(&variable, "7")].into_iter());
        assert_eq!((changes[0].line, changes[0].after.as_str()), (3, "POWER = 7  # per cent"));
    }
}
