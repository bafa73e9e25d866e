//! A folder of failures, each saved as a scenario of its own and then tried.

use std::{
    io,
    path::{Path, PathBuf},
};

use boardbench_core::{RunResult, Scenario};
use boardbench_harness::Report;
use rayon::prelude::*;

use crate::{built_in, output};

/// How many failed seeds of one scenario are saved.
const SEEDS_MAX: usize = 20;

/// Saves the failed runs of `scenarios`, whose files have these `names`. Gives a line about each.
pub(crate) fn save(
    folder: &Path,
    scenarios: &[Scenario],
    names: &[String],
    results: &Report,
) -> io::Result<Vec<String>> {
    let (mut lines, mut rest) = (Vec::new(), scenarios.iter().zip(names));
    for (summary, runs) in results.by_scenario() {
        // One on which boardbench itself failed has no results.
        let Some((scenario, name)) = rest.find(|(one, _)| one.name() == summary.scenario) else {
            break;
        };
        let failed = Vec::from_iter(runs.iter().filter(|run| !run.passed));
        let (kept, left_out) = failed.split_at(failed.len().min(SEEDS_MAX));
        if !kept.is_empty() {
            copy_built_in_files(folder, scenario)?;
        }
        let save = |run: &&RunResult| {
            let path = write_numbered(
                folder,
                // A folder's run would skip a name that starts so.
                &format!("{}-seed{}", name.trim_start_matches(['_', '.']), run.seed),
                &scenario.repeating(run, folder),
            )?;
            Ok(format!("saved {}: {}", path.display(), trial(&path, run)))
        };
        lines.extend(kept.par_iter().map(save).collect::<io::Result<Vec<_>>>()?);
        if !left_out.is_empty() {
            lines.push(format!(
                "not saved: {} more of {}, past the limit of {SEEDS_MAX} seeds",
                left_out.len(),
                summary.scenario
            ));
        } else if kept.is_empty() && !summary.passed {
            lines.push(format!(
                "not saved: {} fails over all its seeds, and on no single one",
                summary.scenario
            ));
        }
    }
    Ok(lines)
}

/// Runs the file as it was saved, and says how that compares.
fn trial(path: &Path, original: &RunResult) -> String {
    let again = match built_in::load(path, []) {
        Ok(saved) => saved.run(original.seed),
        Err(error) => {
            return format!("it does NOT repeat the failure, since it cannot be read: {error}");
        }
    };
    match original.differences(&again) {
        _ if again.passed => "it does NOT repeat the failure: it passes".to_owned(),
        found if !found.is_empty() => {
            format!("it fails, but NOT in the same way; {}", found.join("; "))
        }
        _ if again.digest == original.digest => {
            "it fails in the same way, event for event".to_owned()
        }
        _ => "it fails in the same way".to_owned(),
    }
}

/// A file that is there already stays. If it has other text, the new one gets a number.
fn write_numbered(folder: &Path, stem: &str, text: &str) -> io::Result<PathBuf> {
    let name = |copy| match copy {
        1 => folder.join(format!("{stem}.toml")),
        _ => folder.join(format!("{stem}-{copy}.toml")),
    };
    output::write_once(name, text.as_bytes())
}

/// A built-in program or game is nowhere on disk, so it goes where the saved path leads.
fn copy_built_in_files(folder: &Path, scenario: &Scenario) -> io::Result<()> {
    let is_scenario = |path: &Path| path.extension().is_some_and(|ending| ending == "toml");
    for path in scenario.files().iter().filter(|path| !is_scenario(path) && !path.exists()) {
        if let Some(bytes) = built_in::read(path) {
            let copy = folder.join(path);
            copy.parent().map_or(Ok(()), output::try_folder)?;
            output::write_whole(&copy, bytes, output::Existing::Keep)?;
        }
    }
    Ok(())
}
