//! Where a project's workflow installs boardbench from.

use std::{env, fs};

use crate::commands::flags::ValueError;

/// A git repository, and optionally a commit or a tag of it.
#[derive(Debug, PartialEq)]
pub(super) struct Source {
    pub url: String,
    pub rev: Option<String>,
}

impl Source {
    /// Returns the repository that this binary was built from, if a CI server could reach it.
    pub(super) fn of_this_binary() -> Option<Self> {
        let checkout = option_env!("BOARDBENCH_ORIGIN").and_then(Self::public);
        checkout.or_else(|| {
            // `cargo install` lists what it has installed, and from where, beside its `bin`.
            let list = env::current_exe().ok()?.parent()?.with_file_name(".crates.toml");
            Self::installed(&fs::read_to_string(list).ok()?)
        })
    }

    fn installed(list: &str) -> Option<Self> {
        let start = concat!("boardbench ", env!("CARGO_PKG_VERSION"), " (git+");
        let list: toml_edit::DocumentMut = list.parse().ok()?;
        let mut packages = list.get("v1")?.as_table_like()?.iter();
        Self::public(packages.find_map(|(name, _)| name.strip_prefix(start)?.strip_suffix(')'))?)
    }

    /// Parses `URL#COMMIT`. A user name or token in the URL is removed, so that no workflow
    /// contains it.
    fn public(origin: &str) -> Option<Self> {
        let (url, rev) = origin.strip_prefix("https://")?.rsplit_once('#')?;
        let place = url.split('?').next()?.rsplit('@').next()?;
        let [url, rev] = [&format!("https://{place}"), rev].map(|text| word(text).ok());
        Some(Self { url: url?, rev })
    }

    /// Formats the source as arguments for `cargo install`.
    pub(super) fn arguments(&self) -> String {
        let rev = self.rev.as_ref().map(|rev| format!(" --rev {rev}")).unwrap_or_default();
        format!("--git {}{rev} boardbench", self.url)
    }
}

/// Accepts only text that YAML, a workflow's expressions and a shell all read as one plain word.
pub(super) fn word(text: &str) -> Result<String, ValueError> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || ":/._~@+%-".contains(letter);
    if text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.chars().all(is_plain)
        && !text.ends_with(':')
    {
        Ok(text.to_owned())
    } else {
        Err(ValueError::NotAWord)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn installed_from(source: &str) -> Option<String> {
        let version = env!("CARGO_PKG_VERSION");
        let list = format!("[v1]\n\"boardbench {version} ({source})\" = [\"boardbench\"]");
        Source::installed(&list).map(|source| source.arguments())
    }

    #[test]
    fn only_a_public_address_is_taken_and_never_its_token() {
        let public = Some("--git https://example.org/bb --rev 12ab boardbench".to_owned());
        assert_eq!(installed_from("git+https://example.org/bb#12ab"), public);
        assert_eq!(installed_from("git+https://me:secret@example.org/bb?tag=v1#12ab"), public);
        assert_eq!(installed_from("git+file:///home/me/bb#12ab"), None);
        assert_eq!(installed_from("path+file:///home/me/bb"), None);
    }
}
