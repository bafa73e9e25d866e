//! The settings files that `fit` and `tune` write, and that their users then edit.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::{make_folder, named};

/// Before the work, so that a bad path costs none. Only a file that starts with `mark` is changed.
pub(crate) fn check_settings_file(out: &Path, inputs: &[PathBuf], mark: &str) -> io::Result<()> {
    let check = || {
        let refuse = |cause: &str| Err(io::Error::other(format!("{cause}; give another --out")));
        if !out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
            return refuse("the name of a settings file ends in .toml");
        }
        let identity = fs::canonicalize(out).ok();
        if identity.is_some() && inputs.iter().any(|input| fs::canonicalize(input).ok() == identity)
        {
            return refuse("the scenario is read from it");
        }
        if identity.is_some() && !String::from_utf8_lossy(&fs::read(out)?).contains(mark) {
            return refuse("it exists, and this command did not write it");
        }
        let folder = Path::new(".").join(out.parent().unwrap_or(out));
        make_folder(&folder)?;
        tempfile::tempfile_in(folder).map(drop)
    };
    check().map_err(|error| named(out, &error))
}

/// Each of these as one line of comment, and then an empty line.
pub(crate) fn heading(lines: &[&str]) -> String {
    lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect::<String>() + "\n"
}

/// A file of measured figures. Each has its measured value in a comment, so that a later
/// measurement can tell the figures that the user has changed.
pub(crate) struct Measurements {
    pub file: DocumentMut,
    /// A line about each figure that the user has changed, and that was measured again.
    pub kept: Vec<String>,
}

impl Measurements {
    /// Lays the `new` figures over the `old` file, and leaves the rest of it as it is.
    pub(crate) fn merge(old: &str, new: &str) -> io::Result<Self> {
        let [old, new] =
            [old, new].map(|text| text.parse::<DocumentMut>().map_err(io::Error::other));
        let (mut file, mut kept) = (old?, Vec::new());
        merge_table(file.as_table_mut(), new?.as_table(), "", &mut kept);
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
