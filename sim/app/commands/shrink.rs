//! The `shrink` command.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use boardbench_config::ScenarioError;
use boardbench_core::Scenario;
use boardbench_study::{Progress, ShrinkOptions, Shrunk, shrink};
use indicatif::ProgressStyle;

use super::{Status, flags::Jobs, study::LINE_PERIOD};
use crate::{
    built_in,
    error::Result,
    output::{self, Existing},
    print::{self, note},
};

/// The start of every file that this command writes. It replaces no file that lacks this.
const MARK: &str = "# Written by `boardbench shrink`";

const EXAMPLES: &str = "\
Examples:
  boardbench shrink games.toml --seed 8 --out small.toml
  boardbench shrink games.toml --seed 3 --set hardware.preset=worn --out small.toml

Exit status: 0 the file fails in the same way, 1 it did not when it was run again, 2 the seed passes
or some input could not be used.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The scenario that fails
    scenario: PathBuf,
    /// The seed that fails [default: the scenario's own, if it has only one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the small scenario there
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Set any dotted key of the scenario; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Try at most this many scenarios
    #[arg(long, value_name = "N", default_value_t = 3000)]
    runs: u64,
    #[command(flatten)]
    jobs: Jobs,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let loader = built_in::loader(&args.set)?;
    let scenario = loader.load(&args.scenario)?;
    let seed = args.seed.map_or_else(|| only_seed(&scenario), Ok)?;
    output::check_settings_file(&args.out, &scenario.files(), MARK)?;
    print::name_outside_programs(&scenario);

    // The search usually ends long before its limit, so a bar or a time left would mislead.
    let style = ProgressStyle::with_template("{pos} runs, {elapsed}  {wide_msg}");
    let bar = print::progress_bar(args.runs, "runs").with_style(style.expect("it is valid"));
    let next_line = Mutex::new(LINE_PERIOD);
    let show = |Progress { stage, done, .. }| {
        let mut next_line = next_line.lock().expect("showing does not panic");
        bar.set_position(done.max(bar.position()));
        bar.set_message(stage);
        if bar.is_hidden() && bar.elapsed() >= *next_line {
            note!("{stage}: {done} runs");
            *next_line = bar.elapsed() + LINE_PERIOD;
        }
    };
    let options = ShrinkOptions { seed, runs: args.runs };
    let shrunk = args.jobs.pool()?.install(|| shrink(&loader, &scenario, options, &show));
    bar.finish_and_clear();
    let shrunk = shrunk?;

    let mut lines = vec![shrunk.failure.clone(), shrunk.sizes.join("; ")];
    lines.retain(|line| !line.is_empty());
    lines.extend(shrunk.needs.iter().cloned());
    if !shrunk.is_complete {
        lines.push("the search stopped at its limit; more --runs may shrink it further".to_owned());
    }
    save(&shrunk, &lines, &args.out)?;

    let again = built_in::load(&args.out, [])?.run(shrunk.run.seed);
    let differences = shrunk.run.differences(&again);
    let verdict = match differences.is_empty() {
        true => "it fails in the same way".to_owned(),
        false => format!("it does NOT fail in the same way; {}", differences.join("; ")),
    };
    print::to_stdout(|out| {
        writeln!(out, "{}", lines.join("\n  "))?;
        writeln!(out, "saved {} after {} runs: {verdict}", args.out.display(), shrunk.runs)
    })?;
    Ok(if differences.is_empty() { Status::Success } else { Status::Failed })
}

fn only_seed(scenario: &Scenario) -> Result<u64, ScenarioError> {
    match scenario.seeds().count() {
        1 => Ok(*scenario.seeds().range().start()),
        count => Err(ScenarioError::new(format!(
            "{} has {count} seeds; give the one that fails with --seed",
            scenario.name()
        ))),
    }
}

fn save(shrunk: &Shrunk, summary: &[String], out: &Path) -> Result<()> {
    let folder = out.parent().unwrap_or(out);
    output::copy_built_in_files(folder, shrunk.scenario())?;
    let mut comments = vec![format!("{MARK}.")];
    comments.extend(summary.iter().map(|line| format!("# {line}")));
    let comments: Vec<_> = comments.iter().map(String::as_str).collect();
    let text = output::heading(&comments) + &shrunk.to_toml(folder)?;
    output::write_atomic(out, text.as_bytes(), Existing::BackUp).map(drop)
}
