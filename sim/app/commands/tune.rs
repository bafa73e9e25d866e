//! The `tune` command.

use std::path::{Path, PathBuf};

use boardbench_report::tuning;
use boardbench_study::{Direction, TuneOptions, TuneReport};
use boardbench_units::Share;

use super::{Status, report_flags::ReportFlags, study::StudyFlags};
use crate::{
    error::Result,
    output::{self, Existing, Kind},
    print::note,
};

const EXAMPLES: &str = "\
Examples:
  boardbench tune my.toml
  boardbench tune my.toml --minimise turn.time.p95 --pass-rate 99% --runs 10000 --html tune.html
  boardbench tune robotc.toml --vary 'wait1Msec({600})=10..600' --vary firmware.set.xPower=50..100
  boardbench tune console.toml --maximise display.brightness --vary firmware.set.scan=row,dot

Exit status: 0 the winner or the original passes, 1 neither does, 2 some input could not be used.";

/// The first line of each settings file. Only a file that has it is ever replaced.
const MARK: &str = "# Written by `boardbench tune`";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The scenario, whose expectations must still pass
    scenario: PathBuf,
    /// A dotted key and its values: a list, LOW..HIGH or LOW..HIGH:STEP; may be repeated. For
    /// ROBOTC, also program text with a number in braces [default: the built-in firmware's settings]
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    /// The metric to minimise [default: scan.time.mean; turn.time.mean on the emulated brick,
    /// motion.time with no game, and display.latency.mean on the console]
    #[arg(long, alias = "minimize", value_name = "METRIC")]
    minimise: Option<String>,
    /// The metric to maximise
    #[arg(long, alias = "maximize", value_name = "METRIC", conflicts_with = "minimise")]
    maximise: Option<String>,
    /// The percentage of seeds that must pass [default: the scenario's rate.passed, or 95%]
    #[arg(long, value_name = "PERCENT")]
    pass_rate: Option<Share>,
    /// The most runs to make in all [default: 300 to 2000, by how slow the scenario's are]
    #[arg(long, value_name = "N")]
    runs: Option<u64>,
    /// The search's first seed, which also decides its choices [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write a confirmed winner's settings there [default: _NAME-tuned.toml]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reports: ReportFlags,
    #[command(flatten)]
    study_flags: StudyFlags,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let study = args.study_flags.open(&args.scenario)?;
    let name = args.scenario.file_stem().unwrap_or_default().to_string_lossy();
    let default_out = || format!("_{}-tuned.toml", name.trim_start_matches('_')).into();
    let (out, inputs) = (args.out.clone().unwrap_or_else(default_out), study.scenario().files());
    output::check_settings_file(&out, &inputs, MARK)?;
    let destinations = args.reports.open(Kind::TUNING, &None, &inputs)?;

    let options = TuneOptions {
        vary: args.vary.clone(),
        metric: (args.minimise.clone().map(|metric| (Direction::Minimise, metric)))
            .or(args.maximise.clone().map(|metric| (Direction::Maximise, metric))),
        pass_rate: args.pass_rate.map(|rate| rate.0),
        runs: args.runs,
        seed: args.seed,
    };
    let report = args.study_flags.with_progress(|show| study.tune(&options, show))?;

    let saved = save(&report, &out);
    let file = matches!(saved, Ok(true)).then_some(out.as_path());
    let written = destinations.write(&report, &tuning::tune(&report, file));
    if file.is_none() && out.exists() {
        note!("warning: {} is of an earlier tuning", out.display());
    }
    output::all_written([Some(saved.map(drop)), Some(written)])?;
    let passes = report.winner().is_some() || report.confirmation.original.passed;
    Ok(if passes { Status::Success } else { Status::Failed })
}

/// Writes the winner's settings. Returns false if there is no winner.
fn save(report: &TuneReport, out: &Path) -> Result<bool> {
    let Some(settings) = report.settings_file(out.parent().unwrap_or(out)) else {
        return Ok(false);
    };
    let changes: String = report.changes.iter().map(|change| format!(", with {change}")).collect();
    let title = format!("{MARK} for {}{changes}.", report.scenario);
    let verdict = format!("# {}", tuning::verdict(report));
    let advice = "# A later file wins, so put this one after the scenario in `extends`.";
    let text = output::heading(&[&title, &verdict, advice]) + &settings;
    output::write_atomic(out, text.as_bytes(), Existing::BackUp)
}
