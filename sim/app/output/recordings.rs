//! A folder of recordings, with a file for each run.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    path::{Path, PathBuf},
};

use boardbench_core::{Recording, Scenario};

use super::{Existing, ensure_writable_folder, write_atomic};
use crate::error::Result;

pub(crate) struct Recordings {
    folder: PathBuf,
}

impl Recordings {
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        ensure_writable_folder(folder)?;
        Ok(Self { folder: folder.to_owned() })
    }

    pub(crate) fn save(&self, name: &str, seed: u64, bytes: &[u8]) -> Result<()> {
        let name = format!("{name}-seed{seed}.{}", Recording::EXTENSION);
        write_atomic(&self.folder.join(name), bytes, Existing::Replace).map(drop)
    }
}

/// Chooses a file stem for each of a shard's `own` scenarios. The stems are unique among `all`
/// scenarios, so that shards can share a folder.
pub(crate) fn names(all: &[Scenario], own: &[Scenario]) -> Vec<String> {
    // Names are compared in lower case, since some file systems ignore case.
    let mut taken = BTreeSet::new();
    let mut by_path = BTreeMap::<_, VecDeque<_>>::new();
    let mut uses = BTreeMap::<_, usize>::new();
    for scenario in all {
        *uses.entry(stem(scenario.name())).or_default() += 1;
    }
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

/// Returns a scenario's file name, without its folder or its extension.
pub(crate) fn stem(scenario: &str) -> String {
    Path::new(scenario).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
