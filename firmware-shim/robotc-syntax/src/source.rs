//! The texts of a program: patching them, and turning positions back into lines.

use std::path::{Path, PathBuf};

use path_clean::clean;

use crate::{CompileError, Location, OptionIndex, Options, error::Diagnostic, position::Position};

/// How the name of a test step's function begins. Its number follows.
pub const STEP: &str = "__step";

/// The path given to a text that is not a file.
const BUILT_IN: &str = "(built in)";

/// Every text that was read, and how often each patch has matched in them.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<File>,
    patch_matches: Vec<usize>,
}

#[derive(Debug)]
struct File {
    path: PathBuf,
    text: Vec<u8>,
    unpatched: Vec<u8>,
    /// For each line of the patched text, its number before patching.
    line_numbers: Vec<u32>,
    /// The option that this text came from, if it is not a file.
    option: Option<OptionIndex>,
    /// The line of the patched text at which a test's steps begin.
    first_step: Option<u32>,
}

impl Sources {
    /// Adds a file, patched. One that is included twice is patched and counted once.
    pub fn add_file(&mut self, path: &Path, bytes: &[u8], options: &Options) -> u32 {
        if let Some(known) = self.files.iter().position(|file| clean(&file.path) == clean(path)) {
            return known as u32;
        }
        let mut file = File::new(path, bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes), None);
        self.patch_matches.resize(options.patches.len(), 0);
        for ((find, replace), matches) in options.patches.iter().zip(&mut self.patch_matches) {
            *matches += file.patch(&unix_lines(find.as_bytes()), &unix_lines(replace.as_bytes()));
        }
        self.push(file)
    }

    pub fn add_text(&mut self, text: &str, option: Option<OptionIndex>) -> u32 {
        self.push(File::new(Path::new(BUILT_IN), text.as_bytes(), option))
    }

    /// Appends each step to a file as a function, so that it sees the program's macros and names.
    pub fn add_steps(&mut self, file: u32, steps: &[String]) {
        let file = &mut self.files[file as usize];
        for (index, step) in steps.iter().enumerate() {
            // The blank line ends a last line that a backslash continues.
            let gap = if index == 0 { "\n\n" } else { "\n" };
            file.first_step.get_or_insert(count_breaks(&file.text) as u32 + 3);
            let step = step.replace(['\r', '\n'], " ");
            file.text.extend(format!("{gap}void {STEP}{index}() {{ {step}; }}").bytes());
        }
    }

    /// The step that this position is in.
    pub fn step_at(&self, at: Position) -> Option<usize> {
        Some(at.line.checked_sub(self.files[at.file as usize].first_step?)? as usize)
    }

    /// Whether the user wrote this position in a file.
    pub fn is_in_a_file(&self, at: Position) -> bool {
        at.line > 0 && self.path(at.file) != Path::new(BUILT_IN) && self.step_at(at).is_none()
    }

    fn push(&mut self, file: File) -> u32 {
        self.files.push(file);
        self.files.len() as u32 - 1
    }

    pub fn text(&self, file: u32) -> &[u8] {
        &self.files[file as usize].text
    }

    pub fn path(&self, file: u32) -> &Path {
        &self.files[file as usize].path
    }

    /// Fails if a patch matched more than once or, when `all_read` is true, not at all.
    pub fn check_patches(&self, all_read: bool) -> Result<(), CompileError> {
        for (index, &matches) in self.patch_matches.iter().enumerate() {
            let message = match matches {
                0 if all_read => "the text to find is not in the program".to_owned(),
                0 | 1 => continue,
                _ => format!("the text to find is in the program {matches} times, not once"),
            };
            return Err(CompileError::without_location(message, Some(OptionIndex::Patch(index))));
        }
        Ok(())
    }

    pub fn line(&self, at: Position) -> &[u8] {
        let mut lines = self.text(at.file).split(|&byte| byte == b'\n');
        lines.nth((at.line as usize).saturating_sub(1)).unwrap_or_default()
    }

    fn lines_around(&self, at: Position) -> [String; 2] {
        [at.line.saturating_sub(1), at.line.saturating_add(1)].map(|line| match line {
            0 => String::new(),
            _ => decode(self.line(Position { line, ..at })),
        })
    }

    pub fn locate(&self, at: Position) -> Location {
        let file = &self.files[at.file as usize];
        let line = file.line_numbers.get((at.line as usize).saturating_sub(1));
        let line = line.copied().unwrap_or(at.line);
        Location { file: file.path.display().to_string(), line, column: at.column }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files
            .iter()
            .map(|file| file.path.as_path())
            .filter(|path| *path != Path::new(BUILT_IN))
    }

    /// The number of texts, which are numbered from 0.
    pub fn count(&self) -> u32 {
        self.files.len() as u32
    }

    /// Each line of a file as patched, with its number before patching.
    pub fn lines(&self, file: u32) -> impl Iterator<Item = (u32, String)> {
        let File { text, line_numbers, .. } = &self.files[file as usize];
        line_numbers.iter().copied().zip(text.split(|&byte| byte == b'\n').map(decode))
    }

    pub fn unpatched(&self, path: &Path) -> Option<String> {
        self.files.iter().find(|file| file.path == path).map(|file| decode(&file.unpatched))
    }

    pub fn line_at(&self, location: &Location) -> Option<String> {
        let file = self.files.iter().position(|file| file.path == Path::new(&location.file))?;
        let index = self.files[file].line_numbers.iter().position(|&line| line == location.line)?;
        Some(decode(self.line(Position { file: file as u32, line: index as u32 + 1, column: 1 })))
    }

    pub fn explain(&self, Diagnostic { at, message }: Diagnostic) -> CompileError {
        if at == Position::NOWHERE {
            return CompileError::without_location(message, None);
        }
        match self.step_at(at).map(OptionIndex::Step).or(self.files[at.file as usize].option) {
            option @ Some(_) => CompileError::without_location(message, option),
            None => CompileError {
                message,
                location: Some(self.locate(at)),
                source_line: Some(decode(self.line(at))),
                lines_around: Box::new(self.lines_around(at)),
                option: None,
                is_unreadable: false,
            },
        }
    }
}

impl File {
    fn new(path: &Path, bytes: &[u8], option: Option<OptionIndex>) -> Self {
        let text = unix_lines(bytes);
        let line_numbers = (1..=count_breaks(&text) as u32 + 1).collect();
        Self {
            path: path.to_owned(),
            unpatched: text.clone(),
            text,
            line_numbers,
            option,
            first_step: None,
        }
    }

    /// Replaces `find` if it occurs exactly once, and returns how many times it occurs.
    fn patch(&mut self, find: &[u8], replace: &[u8]) -> usize {
        let windows = self.text.windows(find.len().max(1)).enumerate();
        let starts: Vec<_> =
            windows.filter(|(_, window)| *window == find).map(|(start, _)| start).collect();
        if let [start] = starts[..] {
            let first = count_breaks(&self.text[..start]);
            let (removed, added) = (count_breaks(find), count_breaks(replace));
            let old_line = |new| if new == added && new > 0 { removed } else { removed.min(new) };
            let numbers: Vec<_> =
                (0..=added).map(|new| self.line_numbers[first + old_line(new)]).collect();
            self.line_numbers.splice(first..=first + removed, numbers);
            self.text.splice(start..start + find.len(), replace.iter().copied());
        }
        starts.len()
    }
}

fn count_breaks(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte == b'\n').count()
}

fn unix_lines(bytes: &[u8]) -> Vec<u8> {
    let kept = (0..bytes.len()).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
    kept.map(|at| if bytes[at] == b'\r' { b'\n' } else { bytes[at] }).collect()
}

/// Bytes as text for people to read. The program itself keeps the bytes, in whatever encoding.
pub fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}
