//! The files that a scenario's settings lead to.

use std::path::PathBuf;

/// The files that a rig or its program needs, besides the scenario's own.
#[derive(Debug, Default)]
pub struct UsedFiles {
    /// Every file, starting with the program itself.
    pub files: Vec<PathBuf>,
    /// Each table and key that names a file or a folder, and where that is.
    pub paths: Vec<([&'static str; 2], PathBuf)>,
    /// Each table and key that takes a list of files or folders, and where those are.
    pub path_lists: Vec<([&'static str; 2], Vec<PathBuf>)>,
    /// The files of the program's source, with their text.
    pub sources: Vec<(PathBuf, String)>,
}

impl UsedFiles {
    /// A program's files, of which `firmware.program` names the first.
    pub fn of_program(files: Vec<PathBuf>) -> Self {
        let program = files.first().map(|path| (["firmware", "program"], path.clone()));
        Self { files, paths: program.into_iter().collect(), ..Self::default() }
    }
}
