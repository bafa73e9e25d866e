//! Verdicts that can be trusted on anyone's program, and output that costs the user nothing.

mod baselines;
mod cases;
#[cfg(unix)]
mod controllers;
mod endings;
mod outputs;
mod robots;
mod shipped;

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Output, command};

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/verdicts");

/// A writable copy of the folder `cases`.
struct Cases(TempDir);

impl Cases {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for entry in fs::read_dir(format!("{HERE}/cases")).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
        }
        Self(folder)
    }

    fn command(&self, line: &str) -> Output {
        command(&self.0, line)
    }

    /// Checks the exit status, and that each of these was printed.
    #[track_caller]
    fn expect(&self, line: &str, status: i32, texts: &[&str]) {
        let output = self.command(line);
        let printed = output.out + &output.err;
        assert_eq!(output.status, status, "{line}\n{printed}");
        for text in texts {
            assert!(printed.contains(text), "{line}: no {text:?} in\n{printed}");
        }
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        self.command(&format!("{line} --json -")).json()
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    #[track_caller]
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).expect(name)
    }

    fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }
}

/// One quick turn of `classic`.
const TURN: &str = "rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.moves = ['e6']\n";
