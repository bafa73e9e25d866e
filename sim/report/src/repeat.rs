//! The command that repeats a failure.

use boardbench_core::Seeds;

/// The flags that a result depends on.
#[derive(Default)]
pub struct RepeatCommand {
    /// The `--set` changes.
    pub changes: Vec<String>,
    /// The arguments for `--baseline` and its thresholds. They matter only when all the seeds are
    /// run.
    pub comparison: Vec<String>,
}

impl RepeatCommand {
    pub(crate) fn seed(&self, scenario: &str, seed: u64) -> String {
        self.line(scenario, ["--seed", &seed.to_string()], &[])
    }

    pub(crate) fn seeds(&self, scenario: &str, seeds: Seeds) -> String {
        self.line(scenario, ["--seeds", &seeds.to_string()], &self.comparison)
    }

    fn line(&self, scenario: &str, seeds: [&str; 2], more: &[String]) -> String {
        let path =
            if scenario.starts_with('-') { format!("./{scenario}") } else { scenario.to_owned() };
        let changes = self.changes.iter().flat_map(|change| ["--set", change]);
        let words = ["boardbench", "run", &path].into_iter().chain(seeds).chain(changes);
        let words = words.chain(more.iter().map(String::as_str));
        format!("repeat with: {}", quoted(words))
    }
}

/// The `--set` flags that make these changes.
pub(crate) fn set_flags(changes: &[String]) -> String {
    quoted(changes.iter().flat_map(|change| ["--set", change]))
}

fn quoted<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
}
