//! The shipped scenarios, which the binary carries with it.

use std::path::{Path, PathBuf};

use boardbench_config::ScenarioError;
use boardbench_core::{Loader, RigKind, Scenario};
use include_dir::{Dir, DirEntry, include_dir};

static SCENARIOS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

/// Stands for the folder of built-in scenarios in a path, so that one of them can be run again.
pub(crate) const ROOT: &str = "built-in";

pub(crate) fn read(path: &Path) -> Option<&'static [u8]> {
    let mut inside = PathBuf::new();
    for part in path.strip_prefix(ROOT).ok()? {
        if part == ".." { inside.pop().then_some(())? } else { inside.push(part) }
    }
    SCENARIOS.get_file(inside).map(|file| file.contents())
}

/// Reads built-in scenarios as well as files, with these `--set` changes.
pub(crate) fn suite_loader<'a>(
    changes: impl IntoIterator<Item = &'a String>,
) -> Result<boardbench_harness::Loader, ScenarioError> {
    let loader = boardbench_harness::Loader::new().with_embedded(read);
    changes.into_iter().try_fold(loader, |loader, change| loader.set(change))
}

/// The same, for the commands that need more of a scenario than the library shows.
pub(crate) fn loader<'a>(
    changes: impl IntoIterator<Item = &'a String>,
) -> Result<Loader, ScenarioError> {
    Ok(suite_loader(changes)?.as_ref().clone())
}

/// The list of rigs.
pub(crate) fn rigs() -> &'static [RigKind] {
    boardbench_harness::Loader::new().as_ref().rigs()
}

/// One scenario, read that way.
pub(crate) fn load<'a>(
    path: &Path,
    changes: impl IntoIterator<Item = &'a String>,
) -> Result<Scenario, ScenarioError> {
    loader(changes)?.load(path)
}

pub(crate) fn paths() -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let mut entries = Vec::from_iter(SCENARIOS.entries());
    while let Some(entry) = entries.pop() {
        let is_base =
            entry.path().file_name().is_some_and(|name| name.to_string_lossy().starts_with('_'));
        match entry {
            _ if is_base => {}
            DirEntry::Dir(folder) => entries.extend(folder.entries()),
            DirEntry::File(file)
                if file.path().extension().is_some_and(|ending| ending == "toml") =>
            {
                paths.push(Path::new(ROOT).join(file.path()));
            }
            DirEntry::File(_) => {}
        }
    }
    paths.sort();
    paths
}

/// The files of the shipped ROBOTC program, by their paths from its folder.
pub(crate) fn robotc_program() -> impl Iterator<Item = (&'static Path, &'static [u8])> {
    let folder = Path::new("gantry/robotc");
    let parts = SCENARIOS.get_dir(folder.join("parts")).into_iter().flat_map(Dir::files);
    let files = SCENARIOS.get_file(folder.join("gomoku.c")).into_iter().chain(parts);
    files.filter_map(move |file| Some((file.path().strip_prefix(folder).ok()?, file.contents())))
}
