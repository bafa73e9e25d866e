//! A folder of recordings, with a file for each run.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    io,
    path::{Path, PathBuf},
};

use boardbench_core::{Recording, Scenario};

use crate::output::{self, Existing};

pub(crate) struct Recordings {
    folder: PathBuf,
}

impl Recordings {
    pub(crate) fn open(folder: &Path) -> io::Result<Self> {
        output::try_folder(folder)?;
        Ok(Self { folder: folder.to_owned() })
    }

    pub(crate) fn save(&self, name: &str, recording: &Recording) -> io::Result<()> {
        let name = format!("{name}-seed{}.{}", recording.summary().seed, Recording::EXTENSION);
        output::write_whole(&self.folder.join(name), &recording.to_bytes(), Existing::Replace)
            .map(drop)
    }
}

/// What the files of each of a shard's `own` scenarios are called. The names differ among `all` of
/// them, so that shards can share a folder.
pub(crate) fn names(all: &[Scenario], own: &[Scenario]) -> Vec<String> {
    // Lower case, since some file systems would take two spellings for one file.
    let mut taken = BTreeSet::new();
    let mut by_path = BTreeMap::<_, VecDeque<_>>::new();
    let mut uses = BTreeMap::<_, usize>::new();
    all.iter().for_each(|scenario| *uses.entry(stem(scenario.name())).or_default() += 1);
    for scenario in all {
        let mut stem = stem(scenario.name());
        if uses[&stem] > 1
            && let Some(parent) = Path::new(scenario.name()).parent().and_then(Path::file_name)
        {
            stem = format!("{}-{stem}", parent.display());
        }
        let numbered = (2..).map(|copy| format!("{stem}-{copy}"));
        let name = [stem.clone()]
            .into_iter()
            .chain(numbered)
            .find(|name| taken.insert(name.to_lowercase()));
        by_path.entry(scenario.name()).or_default().extend(name);
    }
    own.iter().filter_map(|scenario| by_path.get_mut(scenario.name())?.pop_front()).collect()
}

/// A scenario's file name, without its folder or its ending.
pub(crate) fn stem(scenario: &str) -> String {
    Path::new(scenario).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
