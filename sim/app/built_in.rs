//! The built-in scenarios, which are embedded in the binary.

use std::path::{Path, PathBuf};

use boardbench_config::ScenarioError;
use boardbench_core::{Loader, RigKind, Scenario};
use include_dir::{Dir, DirEntry, include_dir};

static SCENARIOS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

/// The folder name that stands for the built-in scenarios in a path, so that a command can name
/// one.
pub(crate) const ROOT: &str = "built-in";

/// Returns the contents of a built-in file, if the path names one.
pub(crate) fn read(path: &Path) -> Option<&'static [u8]> {
    let mut inside = PathBuf::new();
    for part in path.strip_prefix(ROOT).ok()? {
        if part == ".." { inside.pop().then_some(())? } else { inside.push(part) }
    }
    SCENARIOS.get_file(inside).map(|file| file.contents())
}

/// Returns a loader that reads both built-in scenarios and files, and applies these `--set`
/// changes.
pub(crate) fn suite_loader<'a>(
    changes: impl IntoIterator<Item = &'a String>,
) -> Result<boardbench_harness::Loader, ScenarioError> {
    let loader = boardbench_harness::Loader::new().with_embedded(read);
    changes.into_iter().try_fold(loader, |loader, change| loader.set(change))
}

/// Returns the core's loader behind [`suite_loader`], for commands that need more than the public
/// API.
pub(crate) fn loader<'a>(
    changes: impl IntoIterator<Item = &'a String>,
) -> Result<Loader, ScenarioError> {
    Ok(suite_loader(changes)?.as_ref().clone())
}

/// Returns every kind of rig.
pub(crate) fn rigs() -> &'static [RigKind] {
    boardbench_harness::Loader::new().as_ref().rigs()
}

/// Loads one scenario, built in or from a file, with these `--set` changes.
pub(crate) fn load<'a>(
    path: &Path,
    changes: impl IntoIterator<Item = &'a String>,
) -> Result<Scenario, ScenarioError> {
    loader(changes)?.load(path)
}

/// Lists the built-in scenarios, without the base files whose names start with `_`.
pub(crate) fn paths() -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let mut entries: Vec<_> = SCENARIOS.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        let is_base =
            entry.path().file_name().is_some_and(|name| name.to_string_lossy().starts_with('_'));
        match entry {
            _ if is_base => {}
            DirEntry::Dir(folder) => entries.extend(folder.entries()),
            DirEntry::File(file)
                if file.path().extension().is_some_and(|extension| extension == "toml") =>
            {
                paths.push(Path::new(ROOT).join(file.path()));
            }
            DirEntry::File(_) => {}
        }
    }
    paths.sort();
    paths
}

/// Lists the files of the built-in ROBOTC program, with paths relative to its folder.
pub(crate) fn robotc_program() -> impl Iterator<Item = (&'static Path, &'static [u8])> {
    let folder = Path::new("gantry/robotc");
    let parts = SCENARIOS.get_dir(folder.join("parts")).into_iter().flat_map(Dir::files);
    let files = SCENARIOS.get_file(folder.join("gomoku.c")).into_iter().chain(parts);
    files.filter_map(move |file| Some((file.path().strip_prefix(folder).ok()?, file.contents())))
}
