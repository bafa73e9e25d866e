//! The flags and the progress display that `sweep` and `tune` share.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
    time::Duration,
};

use boardbench_config::ScenarioError;
use boardbench_study::{Progress, Study};

use super::flags::Jobs;
use crate::{
    built_in,
    error::Result,
    print::{self, note},
};

/// Where there is no terminal for a bar, a line is printed this often.
pub(super) const LINE_PERIOD: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
pub(crate) struct StudyFlags {
    /// Set any dotted key of the scenario, for the original too; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    jobs: Jobs,
    /// Keep finished runs there, so that the same command goes on from them
    #[arg(long, value_name = "DIR", default_value = ".boardbench")]
    journal: PathBuf,
    /// Neither keep runs nor reuse any
    #[arg(long, conflicts_with = "journal")]
    no_journal: bool,
}

impl StudyFlags {
    pub(crate) fn open(&self, scenario: &Path) -> Result<Study> {
        let study = Study::new(built_in::loader(&self.set)?, scenario)?;
        print::name_outside_programs(study.scenario());
        Ok(if self.no_journal { study } else { study.with_journal(&self.journal) })
    }

    /// Does the work on a pool of `--jobs` threads, and shows its progress on standard error.
    pub(crate) fn with_progress<T: Send>(
        &self,
        work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> Result<T, ScenarioError> + Send,
    ) -> Result<T> {
        let bar = print::progress_bar(0, "runs");
        let latest = Mutex::new((Progress::default(), LINE_PERIOD));
        let show = |progress: Progress| {
            let Progress { stage, done, total, reused, .. } = progress;
            let (last, next_line) = &mut *latest.lock().expect("showing does not panic");
            bar.set_length(total);
            bar.set_position(done);
            bar.set_message(stage);
            if reused > last.reused {
                bar.reset_eta();
            }
            if bar.is_hidden() && bar.elapsed() >= *next_line {
                note!("{stage}: {done} of {total} runs");
                *next_line = bar.elapsed() + LINE_PERIOD;
            }
            *last = progress;
        };
        let result = self.jobs.pool()?.install(|| work(&show));
        bar.finish_and_clear();
        let (Progress { done, reused, .. }, _) = *latest.lock().expect("showing does not panic");
        if reused > 0 {
            let journal = self.journal.display();
            note!("{reused} of {done} runs were already in the journal, {journal}");
        }
        Ok(result?)
    }
}
