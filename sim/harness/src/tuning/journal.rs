//! Finished runs on disk, a line each, so that a study that was stopped can go on.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use serde::{Deserialize, Serialize};

use super::{VERSION, summary::Summary};
use crate::ScenarioError;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Line {
    format: u32,
    /// A hash of all that the run depends on, apart from its seed.
    key: String,
    run: Summary,
}

pub(super) struct Journal {
    path: PathBuf,
    file: Mutex<File>,
    runs: BTreeMap<(String, u64), Summary>,
}

impl Journal {
    /// Opens the file that this build has for `key`: a hash of the scenario as written.
    pub(super) fn open(folder: &Path, key: &str, metrics: usize) -> Result<Self, ScenarioError> {
        let name = blake3::hash(format!("{FORMAT} {VERSION} {} {key}", build()).as_bytes());
        let path = folder.join(format!("{}.jsonl", &name.to_hex()[..24]));
        let open = || {
            if !folder.exists() {
                fs::create_dir_all(folder)?;
                fs::write(folder.join(".gitignore"), "*\n")?;
            }
            let mut file = File::options().read(true).append(true).create(true).open(&path)?;
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            // A line that a kill tore must not take the next one with it.
            if bytes.last().is_some_and(|&last| last != b'\n') {
                file.write_all(b"\n")?;
            }
            Ok((file, bytes))
        };
        let (file, bytes) = open().map_err(|error| unwritable(&path, &error))?;
        let runs = (bytes.split(|&byte| byte == b'\n'))
            .filter_map(|line| serde_json::from_slice::<Line>(line).ok())
            .filter(|line| line.format == FORMAT && line.run.series.len() == metrics)
            .map(|line| ((line.key, line.run.seed), line.run));
        Ok(Self { runs: runs.collect(), path, file: Mutex::new(file) })
    }

    pub(super) fn find(&self, key: &str, seed: u64) -> Option<Summary> {
        self.runs.get(&(key.to_owned(), seed)).cloned()
    }

    /// In one write, so that two processes can share the file.
    pub(super) fn add(&self, key: &str, run: &Summary) -> Result<(), ScenarioError> {
        let line = Line { format: FORMAT, key: key.to_owned(), run: run.clone() };
        let text = serde_json::to_string(&line).expect("a summary is plain data") + "\n";
        let mut file = self.file.lock().expect("writing does not panic");
        file.write_all(text.as_bytes()).map_err(|error| unwritable(&self.path, &error))
    }
}

/// Tells two builds of one release apart, whose models or Rust firmware may differ.
fn build() -> String {
    let program = std::env::current_exe().and_then(fs::metadata);
    format!("{:?}", program.map(|file| (file.len(), file.modified().ok())).ok())
}

fn unwritable(path: &Path, error: &io::Error) -> ScenarioError {
    ScenarioError::new(format!(
        "cannot write the journal {}: {error}; give another --journal folder, or --no-journal",
        path.display()
    ))
}
