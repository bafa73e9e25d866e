//! Finished runs on disk, one per line, so that an interrupted study can resume.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use boardbench_config::{
    ScenarioError,
    stored::{self, VERSION},
};
use boardbench_core::RunSummary;
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Line {
    format: u32,
    /// A hash of everything that the run depends on, apart from its seed.
    key: String,
    run: RunSummary,
}

/// Runs, indexed by their key and seed.
type Runs = BTreeMap<(String, u64), RunSummary>;

pub(super) struct Journal {
    path: PathBuf,
    file: Mutex<File>,
    runs: Runs,
}

impl Journal {
    /// Opens this build's journal for `key`, which is a hash of the original scenario.
    pub(super) fn open(folder: &Path, key: &str, metrics: usize) -> Result<Self, ScenarioError> {
        let name = blake3::hash(format!("{VERSION} {} {key}", build()).as_bytes());
        let path = folder.join(format!("{}.jsonl", &name.to_hex()[..24]));
        let open = || {
            if !folder.exists() {
                fs::create_dir_all(folder)?;
                fs::write(folder.join(".gitignore"), "*\n")?;
            }
            let mut file = File::options().read(true).append(true).create(true).open(&path)?;
            // If a process was killed in mid-line, end that line so that the next is readable.
            let (runs, is_torn) = read(&file, metrics)?;
            if is_torn {
                file.write_all(b"\n")?;
            }
            Ok((file, runs))
        };
        let (file, runs) = open().map_err(|error| unusable(&path, &error))?;
        Ok(Self { runs, path, file: Mutex::new(file) })
    }

    pub(super) fn find(&self, key: &str, seed: u64) -> Option<RunSummary> {
        self.runs.get(&(key.to_owned(), seed)).cloned()
    }

    /// Appends a run in a single write, so that two processes can share the file.
    pub(super) fn add(&self, key: &str, run: &RunSummary) -> Result<(), ScenarioError> {
        let line = Line { format: FORMAT, key: key.to_owned(), run: run.clone() };
        let text = serde_json::to_string(&line).expect("a summary is plain data") + "\n";
        let mut file = self.file.lock().expect("writing does not panic");
        file.write_all(text.as_bytes()).map_err(|error| unusable(&self.path, &error))
    }
}

/// Reads the runs, and reports whether the last line is unterminated. A damaged line is skipped, so
/// its run is simply repeated.
fn read(file: &File, metrics: usize) -> io::Result<(Runs, bool)> {
    let (mut reader, mut text) = (BufReader::new(file), Vec::new());
    let (mut runs, mut is_torn) = (Runs::new(), false);
    while reader.read_until(b'\n', &mut text)? > 0 {
        match serde_json::from_slice::<Line>(&text) {
            Ok(Line { format: FORMAT, key, run }) if run.series.len() == metrics => {
                runs.insert((key, run.seed), run);
            }
            _ => stored::check_json_format(&text, FORMAT)
                .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?,
        }
        is_torn = !text.ends_with(b"\n");
        text.clear();
    }
    Ok((runs, is_torn))
}

/// Identifies this build, since two builds of one release may have different models.
fn build() -> String {
    let program = std::env::current_exe().and_then(fs::metadata);
    format!("{:?}", program.map(|file| (file.len(), file.modified().ok())).ok())
}

fn unusable(path: &Path, error: &io::Error) -> ScenarioError {
    ScenarioError::new(format!(
        "cannot use the journal {}: {error}; give another --journal folder, or --no-journal",
        path.display()
    ))
}
