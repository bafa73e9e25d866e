//! The `drive` command.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use boardbench_core::{EventKind, Outcome, RunResult, Scenario, Seeds};
use boardbench_gantry::{Driven, RealBrick, over_link};
use boardbench_harness::Suite;
use boardbench_serial::Latency;

use crate::{
    commands::{Status, interruption::Interruption},
    error::Result,
    output,
    print::note,
};

const EXAMPLES: &str = "\
Examples:
  boardbench drive --port /dev/rfcomm0
  boardbench drive my.toml --port COM5 --set firmware.set.engine=search
  boardbench drive robot.c --port /dev/cu.NXT-DevB --record runs

Exit status: 0 the program ended; 1 it failed or gave up, the line was lost, or it was stopped;
2 some input could not be used, or no brick answered.";

/// The default scenario, whose settings play correctly over Bluetooth.
const DEFAULT_SCENARIO: &str = "built-in/gantry/link/_bluetooth.toml";
const TRIAL_GAMES: u64 = 4;
/// The pause after a warning, which gives the user time to cancel.
const WARNING_PAUSE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A scenario, for its firmware and its build; or a ROBOTC file [default: classic, set for
    /// Bluetooth]
    #[arg(value_name = "FILE")]
    path: Option<PathBuf>,
    /// The brick's serial port; `boardbench ports` lists them
    #[arg(long, value_name = "DEV")]
    port: String,
    /// Set any dotted key of the scenario; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The seed of the firmware's own choices
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the recording there, under a new name
    #[arg(long, value_name = "DIR", default_value = ".")]
    record: PathBuf,
    /// Print every event, and not only the screen and the debug stream
    #[arg(long)]
    events: bool,
    /// Do not first try the measured latency in simulation. A ROBOTC file may then use any sensors
    #[arg(long)]
    no_trial: bool,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let scenario = load(args, None)?;
    RealBrick::check(&scenario)?;
    output::ensure_writable_folder(&args.record)?;
    let brick = super::connect(&args.port)?;
    let failed_trial = !args.no_trial && !passes_trial(args, brick.latency())?;
    let interruption = Interruption::catch_with_hang_up()?;
    if failed_trial {
        note!("It starts in {} s; Ctrl-C stops it.", WARNING_PAUSE.as_secs());
        interruption.wait(|slept| slept >= WARNING_PAUSE);
    }
    let Driven { run, recording, stopped } = brick.drive(&scenario, |events| {
        let is_output =
            |kind: &EventKind| matches!(kind, EventKind::Lcd { .. } | EventKind::Print { .. });
        super::print_events(events.iter().filter(|event| args.events || is_output(&event.kind)));
        interruption.flow()
    })?;
    match run.violations.first() {
        Some(failure) => note!("error: {}", failure.message),
        None if stopped.is_err() => {}
        None if interruption.is_requested() => note!("stopped, with the motors braked"),
        None => note!("the program has ended: {}", run.outcome),
    }
    super::warn_unless_stopped(&stopped);
    super::save(&args.record, "drive", &recording)?;
    let has_failed = stopped.is_err()
        || interruption.is_requested()
        || matches!(run.outcome, Outcome::Aborted | Outcome::GaveUp);
    Ok(if has_failed { Status::Failed } else { Status::Success })
}

fn load(args: &Args, battery: Option<f64>) -> Result<Scenario> {
    let is_toml = |path: &&Path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    };
    let path = args.path.as_deref().unwrap_or(Path::new(DEFAULT_SCENARIO));
    let program = Some(path).filter(|path| !is_toml(path));
    let program =
        program.map(|path| format!("firmware.program={}", Path::new(".").join(path).display()));
    // With neither a scenario nor a trial, nothing says that the machine is wired like the gantry.
    let wiring =
        (program.is_some() && args.no_trial).then(|| "firmware.check_wiring=false".to_owned());
    let battery = battery.map(|volts| format!("hardware.battery.voltage={volts} V"));
    let changes = program.iter().chain(&wiring).chain(&args.set).chain(&battery);
    super::load_gantry(Some(path).filter(is_toml), changes, args.seed)
}

/// Simulates a few games with the measured latency. Only the referee's verdict counts, since a
/// scenario's time limits are not meant for a slow line.
fn passes_trial(args: &Args, latency: Latency) -> Result<bool> {
    let scenario = over_link(&load(args, Some(latency.battery))?, latency)?;
    let seeds = Seeds::starting(1, TRIAL_GAMES);
    let runs = Suite::new().add(scenario.with_seeds(seeds).into()).run(|_| {}).runs;
    let describe_failure = |run: &RunResult| match run.violations.first() {
        Some(violation) => {
            Some(format!("{} in turn {}: {}", violation.kind, violation.turn, violation.message))
        }
        None => (run.outcome == Outcome::GaveUp).then(|| "the firmware gave up".to_owned()),
    };
    let failures: Vec<_> = runs.iter().filter_map(describe_failure).collect();
    match failures.first() {
        None => note!("simulated with that line and battery, {TRIAL_GAMES} games went well"),
        Some(first) => note!(
            "warning: simulated with that line and battery, {} of {TRIAL_GAMES} games went wrong; the first by {first}\n\
             For `classic`, {DEFAULT_SCENARIO} suits a slow line. For a program that plays no game, use --no-trial.",
            failures.len()
        ),
    }
    Ok(failures.is_empty())
}
