//! The winner as a file that a scenario can extend.

use std::path::Path;

use boardbench_config::relative_path;
use serde_json::{Value, json};

use super::TuneReport;

impl TuneReport {
    /// The confirmed winner's changes as TOML, for a file in `folder`.
    pub fn settings_file(&self, folder: &Path) -> Option<String> {
        let (tuned, winner) = (self.tuned.as_ref()?, self.winner()?);
        let mut written = Value::from(tuned.written().clone());
        // A path on the command line starts from the working folder, and one in a file from its
        // own.
        let used = tuned.rig().used_files();
        for ([table, key], path) in used.paths {
            if let Some(value) = written.get_mut(table).and_then(|table| table.get_mut(key))
                && let Some(moved) =
                    relative_path(&Path::new(".").join(folder), &path).filter(|_| path.exists())
            {
                *value = moved.to_string_lossy().into();
            }
        }
        for ([table, key], paths) in used.path_lists {
            if let Some(list) = written.get_mut(table).and_then(|table| table.get_mut(key)) {
                let moved =
                    paths.into_iter().map(|path| relative_path(folder, &path).unwrap_or(path));
                *list = moved.map(|path| path.to_string_lossy().into_owned()).collect();
            }
        }
        let mut file = json!({});
        // The winner is valid only together with the firmware settings that it was tuned with.
        let given =
            self.changes.iter().filter(|change| change.trim_start().starts_with("firmware."));
        for (key, _) in given.chain(&winner.changes).filter_map(|change| change.split_once('=')) {
            copy(&written, &mut file, key.trim());
        }
        Some(toml::to_string(&file).expect("it was read from TOML"))
    }
}

/// Copies one key; or the whole list that it is part of, since lists replace each other.
fn copy(mut from: &Value, mut to: &mut Value, key: &str) {
    for part in key.split('.') {
        match from {
            Value::Object(table) if part.parse::<usize>().is_ok() => {
                *to = table.values().cloned().collect();
                return;
            }
            Value::Object(_) => (from, to) = (&from[part], &mut to[part]),
            _ => break,
        }
    }
    *to = from.clone();
}
