//! The `sweep` command.

use std::path::PathBuf;

use boardbench_core::{Seeds, Shard};
use boardbench_report::tuning;
use boardbench_study::{SweepOptions, SweepReport};

use super::{Status, report_flags::ReportFlags, study::StudyFlags};
use crate::{
    error::Result,
    output::{self, Kind},
};

const EXAMPLES: &str = "\
Examples:
  boardbench sweep my.toml --vary firmware.set.x_power=40..100:10
  boardbench sweep my.toml --vary firmware.set.move_poll=0..600ms --vary firmware.set.scan=lines,box
  boardbench sweep robotc.toml --vary 'wait1Msec({600})=50,100..600:100' --csv -
  boardbench sweep my.toml --vary firmware.set.x_power=40..100:5 --shard 1/2 --json part-1.json
  boardbench sweep --join part-1.json part-2.json --html sweep.html

Exit status: 0 the scenario as written passed, 1 it did not (with --strict: or some point did not),
2 some input could not be used.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The scenario, which is also what each point is compared with
    #[arg(required_unless_present = "join")]
    scenario: Option<PathBuf>,
    /// A dotted key and its values: a list, LOW..HIGH:STEP, or both; may be repeated. For ROBOTC,
    /// also program text with a number in braces
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    /// A metric to report, by any name that [expect.overall] takes; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    metric: Vec<String>,
    /// Run seeds 1 to N, or A to B [default: the scenario's own, or 20 if it has only one]
    #[arg(long, value_name = "N|A..B")]
    seeds: Option<Seeds>,
    /// Run only the Kth of N parts of the grid
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Run nothing, and report on the whole sweep from the --json files of its shards
    #[arg(
        long,
        value_name = "FILE",
        num_args = 1..,
        conflicts_with_all = ["scenario", "vary", "metric", "seeds", "shard", "set"]
    )]
    join: Vec<PathBuf>,
    /// Exit with 1 if the expectations fail at any point
    #[arg(long)]
    strict: bool,
    /// Write a row for each point; with -, alone on standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    reports: ReportFlags,
    #[command(flatten)]
    study_flags: StudyFlags,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let study = args.scenario.as_deref().map(|path| args.study_flags.open(path)).transpose()?;
    let inputs = study.as_ref().map_or(args.join.clone(), |study| study.scenario().files());
    let destinations = args.reports.open(Kind::SWEEP, &args.csv, &inputs)?;
    let (vary, metrics) = (args.vary.clone(), args.metric.clone());
    let options = SweepOptions { vary, metrics, seeds: args.seeds, shard: args.shard };
    let report = match study {
        Some(study) => args.study_flags.with_progress(|show| study.sweep(&options, show))?,
        None => SweepReport::join(&args.join, boardbench_harness::Loader::new().as_ref().rigs())?,
    };
    output::all_written([
        Some(destinations.write(&report, &tuning::sweep(&report))),
        destinations
            .csv
            .as_ref()
            .map(|destination| destination.write(|out| tuning::csv(out, &report))),
    ])?;
    let points_passed = !args.strict || report.points.iter().all(|point| point.passed);
    Ok(if report.original.passed && points_passed { Status::Success } else { Status::Failed })
}
