//! The `run` command.

mod failures;

use std::{io::Write, path::PathBuf, sync::OnceLock};

use boardbench_core::{Recording, RunResult, Scenario, Seeds, Shard};
use boardbench_draw::animation::Animation;
use boardbench_hal::Instant;
use boardbench_harness::{Baseline, Report, Suite, Threshold};
use boardbench_report::{self as report, Detail, FirstFailures, RepeatCommand};

use super::{Status, debugger, flags::Jobs};
use crate::{
    built_in,
    error::{Error, Result},
    output::{
        self, Destination, Existing, Kind,
        recordings::{self, Recordings},
    },
    print::{self, note},
};

const EXAMPLES: &str = "\
Examples:
  boardbench run
  boardbench run built-in/gantry/scan-time.toml --seeds 100
  boardbench run my.toml --seed 7 --events
  boardbench run my.toml --seed 7 --trace currentX
  boardbench run my.toml --set firmware.set.x_power=70 --set 'hardware.battery.voltage=7.8 V'
  boardbench run scenarios --shard 2/4
  boardbench run scenarios --json results.json --junit results.xml --html results.html
  boardbench run scenarios --baseline old.json --threshold 10% --threshold calibrations=5

Exit status: 0 all passed, 1 an expectation or a threshold failed, 2 some input could not be used.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Scenario files, or folders of them (names starting with _ are skipped) [default: the
    /// built-in ones]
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
    /// Run only the Kth of N parts, for a CI matrix; a scenario with [expect.overall] or a baseline
    /// is never split
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Compare with the results that an earlier --json wrote, and fail what has got worse
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
    /// How much worse a result may get, for the default metrics or for one; may be repeated
    /// [default: 5%]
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
    /// Write the results as one web page, on which the first failure of each kind can be watched
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a recording of each run there, for `view`
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Write each failed seed there (20 of a scenario at most), as a scenario that any machine
    /// repeats
    #[arg(long, value_name = "DIR")]
    save_failures: Option<PathBuf>,
    /// Write one run as an animated GIF
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Write one run's signals as a Value Change Dump, for PulseView, GTKWave or `capture`
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// Wait for GDB on this port of 127.0.0.1, to debug one run of an AVR binary or an NXT image
    #[arg(long, value_name = "PORT")]
    gdb: Option<u16>,
    /// Print every metric of each scenario
    #[arg(long)]
    metrics: bool,
    /// Print the time that a ROBOTC program spent in each function
    #[arg(long)]
    profile: bool,
    /// Print every event of each run
    #[arg(long)]
    events: bool,
    /// Print each write to this ROBOTC global, with its time, value, file and line; may be repeated
    #[arg(long, value_name = "NAME")]
    trace: Vec<String>,
    /// Print the value that each run leaves in this ROBOTC global, and its last write; may be
    /// repeated
    #[arg(long, value_name = "NAME")]
    inspect: Vec<String>,
    /// Write which ROBOTC lines and branches ran, over all the runs, as lcov
    #[arg(long, value_name = "FILE")]
    coverage: Option<PathBuf>,
}

/// Everything that is checked before the first run starts.
struct Prepared {
    suite: Suite,
    /// The stem of each scenario's output files.
    names: Vec<String>,
    /// The destinations of the JSON, JUnit, HTML, VCD, GIF and lcov outputs.
    destinations: [Option<Destination>; 6],
    folder: Option<Recordings>,
}

impl Args {
    fn reports(&self) -> [(Kind, &Option<PathBuf>); 3] {
        [(Kind::RESULTS, &self.json), (Kind::JUNIT, &self.junit), (Kind::HTML, &self.html)]
    }
}

/// Moves earlier reports aside, so that CI does not take them for the results of this run.
fn move_reports_aside(args: &Args) {
    for report in args.reports() {
        if let Ok([Some(destination)]) = Destination::open_all([report], &args.baseline)
            && let Err(error) = destination.move_aside()
        {
            note!("error: {error}");
        }
    }
}

fn scenarios(suite: &Suite) -> Vec<Scenario> {
    suite.scenarios().iter().map(|scenario| scenario.as_ref().clone()).collect()
}

fn prepare(args: &Args) -> Result<Prepared> {
    let mut suite = load(args)?;
    let all = scenarios(&suite);
    let inputs: Vec<_> =
        all.iter().flat_map(Scenario::files).chain(args.baseline.clone()).collect();
    if let Some(shard) = args.shard {
        suite.use_shard(shard);
    }
    let names = recordings::names(&all, &scenarios(&suite));
    let single = [(Kind::VCD, &args.vcd), (Kind::GIF, &args.gif)];
    if let Some(&(Kind { flag, .. }, _)) =
        single.iter().find(|(_, path)| path.is_some() && suite.run_count() > 1)
    {
        return Err(Error::TooManyRuns { flag, count: suite.run_count() });
    }
    let [json, junit, html] = args.reports();
    let lcov = (Kind::LCOV, &args.coverage);
    let destinations =
        Destination::open_all([json, junit, html, single[0], single[1], lcov], inputs)?;
    let folder = args.record.as_ref().map(|folder| Recordings::open(folder)).transpose()?;
    if let Some(folder) = &args.save_failures {
        output::ensure_writable_folder(folder)?;
    }
    Ok(Prepared { suite, names, destinations, folder })
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let Prepared { suite, names, destinations, folder } =
        prepare(args).inspect_err(|_| move_reports_aside(args))?;
    let [json, junit, html, vcd, gif, lcov] = &destinations;
    let (unsaved, first_failures) = (OnceLock::new(), FirstFailures::default());
    let keep = |scenario: usize, run: &RunResult, recording: Recording| {
        let saved = output::all_written([
            folder
                .as_ref()
                .map(|folder| folder.save(&names[scenario], run.seed, &recording.to_bytes())),
            vcd.as_ref().map(|destination| destination.write(|out| recording.write_vcd(out))),
            gif.as_ref().map(|destination| destination.write(|out| animate(out, &recording))),
        ]);
        if let Err(error) = saved {
            unsaved.get_or_init(|| error);
        }
        if html.is_some() {
            first_failures.offer(run, recording);
        }
    };
    let is_exported = folder.is_some() || vcd.is_some() || gif.is_some();
    let is_recorded = |scenario: &Scenario| {
        // A second run for the page would wait for GDB again.
        is_exported
            || html.is_some() && (args.gdb.is_some() || FirstFailures::must_record(scenario))
    };
    let pool = args.jobs.pool()?;
    for scenario in scenarios(&suite) {
        print::name_outside_programs(&scenario);
    }
    let results = pool.install(|| run_with_progress(&suite, is_recorded, keep));

    for error in &results.errors {
        note!("{}", report::error(&error.error));
    }
    let repeat = repeat(args);
    let detail = Detail { metrics: args.metrics, profile: args.profile, events: args.events };
    let is_shown = !destinations.iter().flatten().any(Destination::is_stdout);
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
        json.as_ref()
            .map(|destination| destination.write_over(old, |out| report::json(out, &results))),
        junit.as_ref().map(|destination| {
            destination.write_over(old, |out| report::junit(out, &results, &repeat))
        }),
        html.as_ref().map(|destination| {
            let page = pool
                .install(|| report::html(&results, &scenarios(&suite), first_failures, &repeat))?;
            destination.write_over(old, |out| out.write_all(page.as_bytes()))
        }),
        lcov.as_ref().map(|destination| match results.coverage.files().next() {
            Some(_) => destination.write(|out| results.coverage.write_lcov(out)),
            None => Err(Error::NothingToCover),
        }),
        args.save_failures.as_ref().map(save_failures),
        unsaved.into_inner().map(Err),
    ])?;
    Ok(match (results.errors.is_empty(), results.passed) {
        (false, _) => Status::BadInput,
        (true, false) => Status::Failed,
        (true, true) => Status::Success,
    })
}

fn animate(out: &mut dyn Write, recording: &Recording) -> Result<()> {
    let animation = Animation::new(recording, Instant::START..Instant::NEVER, None)?;
    output::write_gif(out, &animation, recording)
}

fn load(args: &Args) -> Result<Suite> {
    let loader = built_in::suite_loader(&args.set)?;
    let mut suite = Suite::new();
    match (args.gdb, args.paths.as_slice()) {
        (Some(port), [path]) => {
            suite.add(debugged(&loader.load(path)?, port, args)?);
        }
        (Some(_), _) => return Err(Error::NothingToDebug),
        (None, paths) => {
            for path in if paths.is_empty() { built_in::paths() } else { paths.to_vec() } {
                suite.add_path(&loader, path);
            }
        }
    }
    if let Some(seed) = args.seed {
        suite.repeat_seed(seed);
    } else if let Some(seeds) = args.seeds {
        suite.use_seeds(seeds);
    }
    if args.events {
        suite.keep_events();
    }
    for name in &args.trace {
        suite.trace(name);
    }
    for name in &args.inspect {
        suite.inspect(name);
    }
    if args.coverage.is_some() {
        suite.measure_coverage();
    }
    if let Some(path) = &args.baseline {
        suite.use_baseline(Baseline::load(path)?, &args.threshold)?;
    }
    Ok(suite)
}

fn debugged(
    scenario: &boardbench_harness::Scenario,
    port: u16,
    args: &Args,
) -> Result<boardbench_harness::Scenario> {
    let count = args.seed.map_or(args.seeds.unwrap_or(scenario.seeds()).count(), |_| 1);
    if count > 1 {
        return Err(Error::TooManyRuns { flag: "--gdb", count });
    }
    Ok(debugger::listen(port, |listener| scenario.as_ref().debugged(listener))?.into())
}

fn repeat(args: &Args) -> RepeatCommand {
    let baseline = args.baseline.iter().map(|path| ("--baseline", path.display().to_string()));
    let thresholds = args.threshold.iter().map(|threshold| ("--threshold", threshold.to_string()));
    let words = baseline.chain(thresholds).flat_map(|(flag, value)| [flag.to_owned(), value]);
    RepeatCommand { changes: args.set.clone(), comparison: words.collect() }
}

/// Runs the suite with a progress bar. `keep` gets each recording, with its scenario's index and its
/// result.
fn run_with_progress(
    suite: &Suite,
    is_recorded: impl Fn(&Scenario) -> bool + Sync,
    keep: impl Fn(usize, &RunResult, Recording) + Sync,
) -> Report {
    let bar = print::progress_bar(suite.run_count(), "runs");
    suite.run_recording(is_recorded, |scenario, run, recording| {
        bar.set_message(run.scenario.clone());
        bar.inc(1);
        if let Some(recording) = recording {
            keep(scenario, run, recording);
        }
    })
}
