//! The `run` command.

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::OnceLock,
};

use boardbench_core::{Recording, Scenario, Seeds, Shard};
use boardbench_hal::Instant;
use boardbench_harness::{Baseline, Report, Suite, Threshold};

use crate::{
    Status,
    animation::Animation,
    built_in, failures,
    flags::Jobs,
    output::{self, Destination, Existing, Kind},
    print::{self, note},
    recordings::{self, Recordings},
    report::{self, Detail, Repeat},
};

const EXAMPLES: &str = "\
Examples:
  boardbench run
  boardbench run built-in/gantry/scan-time.toml --seeds 100
  boardbench run my.toml --seed 7 --events
  boardbench run my.toml --set firmware.set.x_power=70 --set 'hardware.battery.voltage=7.8 V'
  boardbench run scenarios --shard 2/4
  boardbench run scenarios --json results.json --junit results.xml --html results.html
  boardbench run scenarios --baseline old.json --threshold 10% --threshold calibrations=5

Exit status: 0 all held, 1 an expectation or a threshold failed, 2 some input could not be used.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Scenario files, or folders of them (names starting with _ are skipped) [default: the built-in ones]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Repeat this one seed's run; what concerns all the seeds is shown and not judged
    #[arg(long, value_name = "N", conflicts_with = "seeds")]
    seed: Option<u64>,
    /// Run seeds 1 to N, or A to B with both included
    #[arg(long, value_name = "N|A..B")]
    seeds: Option<Seeds>,
    /// Set any dotted key of the scenarios; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Run only the Kth of N parts, for a CI matrix; a scenario with [expect.overall] or a baseline is never split
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Compare with the results that an earlier --json wrote, and fail what has got worse
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
    /// How much worse will do, for the usual metrics or for one; may be repeated [default: 5%]
    #[arg(long, value_name = "[METRIC=]AMOUNT", requires = "baseline")]
    threshold: Vec<Threshold>,
    #[command(flatten)]
    jobs: Jobs,
    /// Write the results as JSON; with -, alone on standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the results as JUnit XML; with -, alone on standard output
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the results as one web page, with a board to step through for each run
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a recording of each run there, for `view`
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Write each failed seed there (20 of a scenario at most), as a scenario that any machine repeats
    #[arg(long, value_name = "DIR")]
    save_failures: Option<PathBuf>,
    /// Write one run as an animated GIF
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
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

/// All that can be refused before the runs.
struct Prepared {
    suite: Suite,
    /// What each scenario's files are called.
    names: Vec<String>,
    /// For JSON, JUnit, HTML, VCD and GIF.
    places: [Option<Destination>; 5],
    folder: Option<Recordings>,
}

impl Args {
    fn reports(&self) -> [(Kind, &Option<PathBuf>); 3] {
        [(Kind::RESULTS, &self.json), (Kind::JUNIT, &self.junit), (Kind::HTML, &self.html)]
    }
}

/// With no new report, CI must not find an old one.
fn withdraw_reports(args: &Args) {
    for report in args.reports() {
        if let Ok([Some(place)]) = Destination::open_all([report], &args.baseline) {
            place.withdraw().unwrap_or_else(|error| note!("error: {error}"));
        }
    }
}

fn scenarios(suite: &Suite) -> Vec<Scenario> {
    suite.scenarios().iter().map(|scenario| scenario.as_ref().clone()).collect()
}

fn prepare(args: &Args) -> io::Result<Prepared> {
    let mut suite = load(args)?;
    let all = scenarios(&suite);
    let inputs: Vec<_> =
        all.iter().flat_map(Scenario::files).chain(args.baseline.clone()).collect();
    if let Some(shard) = args.shard {
        suite.use_shard(shard);
    }
    let names = recordings::names(&all, &scenarios(&suite));
    let single = [(Kind::VCD, &args.vcd), (Kind::GIF, &args.gif)];
    if let Some((Kind { flag, .. }, _)) =
        single.iter().find(|(_, path)| path.is_some() && suite.run_count() > 1)
    {
        let count = suite.run_count();
        return Err(io::Error::other(format!(
            "{flag} holds one run, not {count}; name one scenario and a --seed"
        )));
    }
    let [json, junit, html] = args.reports();
    let places = Destination::open_all([json, junit, html, single[0], single[1]], inputs)?;
    let folder = args.record.as_ref().map(|folder| Recordings::open(folder)).transpose()?;
    args.save_failures.as_deref().map_or(Ok(()), output::try_folder)?;
    Ok(Prepared { suite, names, places, folder })
}

pub(crate) fn run(args: &Args) -> io::Result<Status> {
    let Prepared { suite, names, places, folder } =
        prepare(args).inspect_err(|_| withdraw_reports(args))?;
    let [json, junit, html, vcd, gif] = &places;
    let unsaved = OnceLock::new();
    let keep = |scenario: usize, recording: Recording| {
        let animate = |out: &mut dyn Write| {
            Animation::new(&recording, Instant::START..Instant::NEVER, None)?.write(out, &recording)
        };
        let saved = output::all_written([
            folder.as_ref().map(|folder| folder.save(&names[scenario], &recording)),
            vcd.as_ref().map(|place| place.write(|out| recording.write_vcd(out))),
            gif.as_ref().map(|place| place.write(animate)),
        ]);
        if let Err(error) = saved {
            unsaved.get_or_init(|| error);
        }
    };
    let is_recorded = folder.is_some() || vcd.is_some() || gif.is_some();
    let pool = args.jobs.pool()?;
    scenarios(&suite).iter().for_each(report::name_outside_programs);
    let results = pool.install(|| run_with_progress(&suite, is_recorded.then_some(keep)));

    for error in &results.errors {
        note!("{}", report::error(&error.error));
    }
    let repeat = repeat(args);
    let detail = Detail { metrics: args.metrics, profile: args.profile, events: args.events };
    let is_shown = !places.iter().flatten().any(Destination::is_standard);
    // A report of bad input must replace a stale pass, and must not cost the user a baseline.
    let old = if results.errors.is_empty() { Existing::Replace } else { Existing::BackUp };
    let save_failures = |folder: &PathBuf| {
        for line in pool.install(|| failures::save(folder, &scenarios(&suite), &names, &results))? {
            note!("{line}");
        }
        Ok(())
    };
    output::all_written([
        is_shown.then(|| {
            print::to_stdout(|out| report::terminal(out, &results, Some(&repeat), detail))
        }),
        json.as_ref().map(|place| place.write_over(old, |out| report::json(out, &results))),
        junit
            .as_ref()
            .map(|place| place.write_over(old, |out| report::junit(out, &results, &repeat))),
        html.as_ref()
            .map(|place| place.write_over(old, |out| report::html(out, &results, &repeat))),
        args.save_failures.as_ref().map(save_failures),
        unsaved.into_inner().map(Err),
    ])?;
    Ok(match (results.errors.is_empty(), results.passed) {
        (false, _) => Status::BadInput,
        (true, false) => Status::Failed,
        (true, true) => Status::AllHeld,
    })
}

fn load(args: &Args) -> io::Result<Suite> {
    let loader = built_in::suite_loader(&args.set).map_err(io::Error::other)?;
    let mut suite = Suite::new();
    for path in if args.paths.is_empty() { built_in::paths() } else { args.paths.clone() } {
        suite.add_path(&loader, path);
    }
    if let Some(seed) = args.seed {
        suite.repeat_seed(seed);
    } else if let Some(seeds) = args.seeds {
        suite.use_seeds(seeds);
    }
    if args.events {
        suite.keep_events();
    }
    if let Some(path) = &args.baseline {
        Baseline::load(path)
            .and_then(|baseline| suite.use_baseline(baseline, &args.threshold))
            .map_err(io::Error::other)?;
    }
    Ok(suite)
}

fn repeat(args: &Args) -> Repeat {
    let baseline = args.baseline.iter().map(|path| ("--baseline", path.display().to_string()));
    let thresholds = args.threshold.iter().map(|one| ("--threshold", one.to_string()));
    let words = baseline.chain(thresholds).flat_map(|(flag, value)| [flag.to_owned(), value]);
    Repeat { changes: args.set.clone(), comparison: words.collect() }
}

/// The bar shows only on a terminal.
fn run_with_progress(
    suite: &Suite,
    keep: Option<impl Fn(usize, Recording) + Sync + Send>,
) -> Report {
    let bar = print::progress_bar(suite.run_count(), "runs");
    let count = |scenario: &String| {
        bar.set_message(scenario.clone());
        bar.inc(1);
    };
    match keep {
        None => suite.run(|run| count(&run.scenario)),
        Some(keep) => suite.run_recorded(|scenario, run, file| {
            count(&run.scenario);
            keep(
                scenario,
                Recording::from_bytes(&file, built_in::rigs()).expect("it was just written"),
            );
        }),
    }
}
