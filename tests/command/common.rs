//! Running the built binary.

use std::{fs, path::Path, process::Command};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_boardbench");

pub(crate) struct Output {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Output {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).expect(&self.err)
    }

    /// The first run in the JSON results.
    #[track_caller]
    pub(crate) fn first_run(&self) -> Value {
        let run = self.json()["runs"][0].take();
        assert!(run.is_object(), "{}", self.err);
        run
    }

    /// Checks the exit status, and that `text` is on either stream.
    #[track_caller]
    pub(crate) fn assert_printed(&self, status: i32, text: &str) {
        let printed = format!("{}{}", self.out, self.err);
        assert_eq!(self.status, status, "expected {text:?} in:\n{printed}");
        assert!(printed.contains(text), "no {text:?} in:\n{printed}");
    }

    /// Checks that the input was refused with status 2, and that the error names `cause`.
    #[track_caller]
    pub(crate) fn assert_refused(&self, cause: &str) {
        assert_eq!(self.status, 2, "expected {cause:?} in:\n{}", self.err);
        assert!(self.err.contains(cause), "no {cause:?} in:\n{}", self.err);
    }
}

pub(crate) fn boardbench(folder: impl AsRef<Path>, args: &[&str]) -> Output {
    let mut command = Command::new(BINARY);
    let output =
        command.current_dir(&folder).env_remove("CLICOLOR_FORCE").args(args).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { status: output.status.code().unwrap(), out, err }
}

/// Like [`boardbench`], for arguments that contain no white space.
pub(crate) fn command(folder: impl AsRef<Path>, line: &str) -> Output {
    boardbench(folder, &line.split_whitespace().collect::<Vec<_>>())
}

/// A temporary folder with these files, each given as its path and its contents.
pub(crate) fn folder_with(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}
