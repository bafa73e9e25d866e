//! A folder of recordings, with a file for each run.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use boardbench_harness::{Scenario, recording::Recording};

use crate::output;

pub(crate) struct Recordings {
    folder: PathBuf,
    /// For each scenario.
    names: Vec<String>,
}

impl Recordings {
    /// The folder is tried before the runs, so that a bad one costs none.
    pub(crate) fn open(folder: &Path, scenarios: &[Scenario]) -> io::Result<Self> {
        let tried = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        tried.map_err(|error| output::named(folder, &error))?;
        // Lower case, since some file systems would take two spellings for one file.
        let mut taken = BTreeSet::new();
        let name = |scenario: &Scenario| {
            let mut stem = stem(scenario.name());
            if scenarios.iter().filter(|other| self::stem(other.name()) == stem).count() > 1
                && let Some(parent) = Path::new(scenario.name()).parent().and_then(Path::file_name)
            {
                stem = format!("{}-{stem}", parent.display());
            }
            let numbered = (2..).map(|copy| format!("{stem}-{copy}"));
            [stem.clone()]
                .into_iter()
                .chain(numbered)
                .find(|name| taken.insert(name.to_lowercase()))
        };
        Ok(Self { folder: folder.to_owned(), names: scenarios.iter().filter_map(name).collect() })
    }

    pub(crate) fn save(&self, scenario: usize, recording: &Recording) -> io::Result<()> {
        let name = format!(
            "{}-seed{}.{}",
            self.names[scenario],
            recording.summary().seed,
            Recording::EXTENSION
        );
        output::write_whole(&self.folder.join(name), &recording.to_bytes())
    }
}

/// A scenario's file name, without its folder or its ending.
pub(crate) fn stem(scenario: &str) -> String {
    Path::new(scenario).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
