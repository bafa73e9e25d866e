//! The `run` command.

use std::{io, path::PathBuf};

use boardbench_harness::{Loader, Report, Scenario, Seeds, Suite};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    Status, built_in,
    output::Destination,
    report::{self, Detail},
};

const EXAMPLES: &str = "\
Examples:
  boardbench run
  boardbench run scenarios/gantry/scan-time.toml --seeds 100
  boardbench run my.toml --seed 7 --events
  boardbench run my.toml --set firmware.set.x_power=70 --set 'hardware.battery.voltage=7.8 V'
  boardbench run scenarios --json results.json --junit results.xml

Exit status: 0 all held, 1 an expectation failed, 2 some input could not be used.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Scenario files, or folders of them (names starting with _ are skipped) [default: the built-in ones]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run this one seed, not the scenario's own
    #[arg(long, value_name = "N", conflicts_with = "seeds")]
    seed: Option<u64>,
    /// Run seeds 1 to N, or A to B with both included
    #[arg(long, value_name = "N|A..B")]
    seeds: Option<Seeds>,
    /// Set any dotted key of the scenarios; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Runs at a time [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Write the results as JSON; with -, alone on standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the results as JUnit XML; with -, alone on standard output
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one run's signals as a Value Change Dump, for PulseView, GTKWave or `capture`
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// Print every metric of each scenario
    #[arg(long)]
    metrics: bool,
    /// Print the time that a ROBOTC program spent in each function
    #[arg(long)]
    profile: bool,
    /// Print every event of each run
    #[arg(long)]
    events: bool,
}

pub(crate) fn run(args: &Args) -> io::Result<Status> {
    let suite = load(args)?;
    if args.vcd.is_some() && suite.run_count() > 1 {
        let count = suite.run_count();
        return Err(io::Error::other(format!(
            "--vcd holds one run, not {count}; name one scenario and a --seed"
        )));
    }
    let [json, junit, vcd] = Destination::open_all(
        [("--json", &args.json), ("--junit", &args.junit), ("--vcd", &args.vcd)],
        suite.scenarios().iter().filter_map(Scenario::trace),
    )?;
    let results = run_with_progress(&suite, args.jobs)?;

    for error in &results.errors {
        anstream::eprintln!("{}", report::error(&error.error));
    }
    if !json.iter().chain(&junit).chain(&vcd).any(Destination::is_standard) {
        let detail = Detail { metrics: args.metrics, profile: args.profile, events: args.events };
        Destination::Standard.write(|out| report::terminal(out, &results, &args.set, detail))?;
    }
    if let Some(place) = json {
        place.write(|out| report::json(out, &results))?;
    }
    if let Some((place, (scenario, run))) =
        vcd.zip(suite.scenarios().iter().zip(&results.runs).next())
    {
        place.write(|out| scenario.write_vcd(run.seed, out))?;
    }
    if let Some(place) = junit {
        place.write(|out| report::junit(out, &results, &args.set))?;
    }
    Ok(match (results.errors.is_empty(), results.passed) {
        (false, _) => Status::BadInput,
        (true, false) => Status::Failed,
        (true, true) => Status::AllHeld,
    })
}

fn load(args: &Args) -> io::Result<Suite> {
    let loader = Loader::new().with_embedded(built_in::read);
    let loader = args
        .set
        .iter()
        .try_fold(loader, |loader, change| loader.set(change))
        .map_err(io::Error::other)?;
    let mut suite = Suite::new();
    for path in if args.paths.is_empty() { built_in::paths() } else { args.paths.clone() } {
        suite.add_path(&loader, path);
    }
    if let Some(seeds) = args.seed.map(Seeds::one).or(args.seeds) {
        suite.use_seeds(seeds);
    }
    if args.events {
        suite.keep_events();
    }
    Ok(suite)
}

/// The bar shows only on a terminal.
fn run_with_progress(suite: &Suite, jobs: Option<u16>) -> io::Result<Report> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} runs, {eta} left  {wide_msg}");
    let bar = ProgressBar::new(suite.run_count()).with_style(style.map_err(io::Error::other)?);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0).into()).build();
    let results = pool.map_err(io::Error::other)?.install(|| {
        suite.run(|run| {
            bar.set_message(run.scenario.clone());
            bar.inc(1);
        })
    });
    bar.finish_and_clear();
    Ok(results)
}
