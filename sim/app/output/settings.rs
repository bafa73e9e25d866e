//! The settings files that `fit` and `tune` write, and that their users then edit.

use std::{
    fs,
    path::{Path, PathBuf},
};

use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::make_folder;
use crate::error::{Error, Result};

/// Checks that a settings file can be written, before any time is spent. An existing file is
/// accepted only if it contains `mark`.
pub(crate) fn check_settings_file(out: &Path, inputs: &[PathBuf], mark: &str) -> Result<()> {
    let check = || {
        if !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            return Err(Error::SettingsNotToml);
        }
        let identity = fs::canonicalize(out).ok();
        if identity.is_some() && inputs.iter().any(|input| fs::canonicalize(input).ok() == identity)
        {
            return Err(Error::SettingsAreInput);
        }
        if identity.is_some() && !boardbench_config::decode(&fs::read(out)?).contains(mark) {
            return Err(Error::SettingsNotGenerated);
        }
        let folder = Path::new(".").join(out.parent().unwrap_or(out));
        make_folder(&folder)?;
        tempfile::tempfile_in(folder)?;
        Ok(())
    };
    check().map_err(|error| Error::cannot_write(out, error))
}

/// Joins comment lines into a file's heading, which ends with an empty line.
pub(crate) fn heading(lines: &[&str]) -> String {
    lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect::<String>() + "\n"
}

/// A file of measured values. Each is repeated in a comment, so that a later fit can tell which
/// ones the user has changed.
pub(crate) struct Measurements {
    pub file: DocumentMut,
    /// A warning for each value that was measured again, but kept because the user had changed it.
    pub kept: Vec<String>,
}

impl Measurements {
    /// Merges the `new` values into the `old` file, and leaves the rest of it as it is.
    pub(crate) fn merge(old: &str, new: &str) -> Result<Self> {
        let (mut file, new): (DocumentMut, DocumentMut) = (old.parse()?, new.parse()?);
        let mut kept = Vec::new();
        merge_table(file.as_table_mut(), new.as_table(), "", &mut kept);
        Ok(Self { file, kept })
    }
}

fn merge_table(old: &mut dyn TableLike, new: &dyn TableLike, path: &str, kept: &mut Vec<String>) {
    let bare = |value: &toml_edit::Value| value.clone().decorated("", "").to_string();
    let remark = |value: &toml_edit::Value| format!("  # fit gave {}", bare(value));
    for (key, item) in new.iter() {
        if let Some(table) = item.as_table_like() {
            let mut empty = Table::new();
            empty.set_implicit(true);
            if let Some(own) = old.entry(key).or_insert(Item::Table(empty)).as_table_like_mut() {
                merge_table(own, table, &format!("{path}{key}."), kept);
            }
        } else if let Some(value) = item.as_value() {
            let marked = value
                .clone()
                .decorated(" ", if path.is_empty() { String::new() } else { remark(value) });
            let Some(own) = old.get_mut(key).and_then(Item::as_value_mut) else {
                old.insert(key, Item::Value(marked));
                continue;
            };
            let comment = own.decor().suffix().and_then(|suffix| suffix.as_str());
            if comment == Some(&remark(own)) {
                *own = marked;
            } else if bare(own) != bare(value) {
                kept.push(format!(
                    "{path}{key} stays {}, as you have it; this log gives {}",
                    bare(own),
                    bare(value)
                ));
            }
        }
    }
}
