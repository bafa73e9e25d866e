//! What `sweep` and `tune` share: flags and progress.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Mutex,
    time::Duration,
};

use boardbench_harness::{
    ScenarioError,
    tuning::{Progress, Study},
};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::{
    built_in,
    output::Destination,
    print::{self, note},
    report::{self, tuning::Document},
};

/// Where there is no terminal for a bar, a line is printed this often.
const LINE_PERIOD: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
pub(crate) struct Running {
    /// Set any dotted key of the scenario, for the original too; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Runs at a time [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Keep finished runs there, so that the same command goes on from them
    #[arg(long, value_name = "DIR", default_value = ".boardbench")]
    journal: PathBuf,
    /// Neither keep runs nor reuse any
    #[arg(long, conflicts_with = "journal")]
    no_journal: bool,
}

#[derive(clap::Args)]
pub(crate) struct Reports {
    /// Write the results as JSON; with -, alone on standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the results as one web page, with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write that page's charts as one PNG picture
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
}

/// The places of [`Reports`], and of one more flag that is the command's own.
pub(crate) struct Places {
    shared: [Option<Destination>; 3],
    pub own: Option<Destination>,
}

impl Running {
    pub(crate) fn open(&self, scenario: &Path) -> io::Result<Study> {
        let study = built_in::loader(&self.set).and_then(|loader| Study::new(loader, scenario));
        let study = study.map_err(io::Error::other)?;
        Ok(if self.no_journal { study } else { study.with_journal(&self.journal) })
    }

    /// Does the work on a pool of `--jobs` threads, and shows its progress on standard error.
    pub(crate) fn with_progress<T: Send>(
        &self,
        work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> Result<T, ScenarioError> + Send,
    ) -> io::Result<T> {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} runs, {eta} left  {msg}");
        let bar = ProgressBar::new(0).with_style(style.map_err(io::Error::other)?);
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
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into());
        let result = pool.build().map_err(io::Error::other)?.install(|| work(&show));
        bar.finish_and_clear();
        let (Progress { done, reused, .. }, _) = *latest.lock().expect("showing does not panic");
        if reused > 0 {
            let journal = self.journal.display();
            note!("{reused} of {done} runs were already in the journal, {journal}");
        }
        result.map_err(io::Error::other)
    }
}

impl Reports {
    pub(crate) fn open(
        &self,
        own: (&str, &Option<PathBuf>),
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> io::Result<Places> {
        let flags = [("--json", &self.json), ("--html", &self.html), ("--png", &self.png), own];
        let [json, html, png, own] = Destination::open_all(flags, inputs)?;
        Ok(Places { shared: [json, html, png], own })
    }
}

impl Places {
    pub(crate) fn write(&self, results: &impl Serialize, document: &Document) -> io::Result<()> {
        if !self.shared.iter().chain([&self.own]).flatten().any(Destination::is_standard) {
            print::to_stdout(|out| document.terminal(out))?;
        }
        let [json, html, png] = &self.shared;
        json.iter().try_for_each(|place| place.write(|out| report::json(out, results)))?;
        html.iter().try_for_each(|place| place.write(|out| document.html(out)))?;
        png.iter().try_for_each(|place| place.write(|out| document.png(out)))
    }
}
