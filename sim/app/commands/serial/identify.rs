//! The `identify` command.

use std::path::PathBuf;

use boardbench_core::EventKind;
use boardbench_gantry::{Driven, fitting};

use crate::{
    commands::{Status, interruption::Interruption},
    error::{Error, Result},
    output,
    print::note,
};

const EXAMPLES: &str = "\
Examples:
  boardbench identify --port /dev/rfcomm0
  boardbench identify my.toml --port COM5 --cells 4 --out monday.csv

Before you start: put the carriage at its start, clear the board, put one of the human's stones on c2,
and fill the hopper. It takes one minute, or three over Bluetooth, and drops one ball on b2.

Exit status: 0 it finished; 1 it did not, and the log holds what there is; 2 some input could not
be used, or no brick answered.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A scenario, for its ports and directions [default: the default gantry]
    scenario: Option<PathBuf>,
    /// The brick's serial port; `boardbench ports` lists them
    #[arg(long, value_name = "DEV")]
    port: String,
    /// Set any dotted key of the scenario; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Move each axis over so many pins, from 3 [default: two fewer than the board has cells]
    #[arg(long, value_name = "N")]
    cells: Option<u8>,
    /// Write the log there; a file that exists is not replaced
    #[arg(long, value_name = "FILE", default_value = "identify.csv")]
    out: PathBuf,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let scenario = super::load_gantry(args.scenario.as_deref(), &args.set, None)?;
    let routine = fitting::routine(&scenario, args.cells)?;
    if args.out.exists() {
        return Err(Error::cannot_write(&args.out, Error::OutputExists));
    }
    output::ensure_writable_folder(
        &PathBuf::from(".").join(args.out.parent().unwrap_or(&args.out)),
    )?;
    let brick = super::connect(&args.port)?;
    let (interruption, mut log) = (Interruption::catch_with_hang_up()?, String::new());
    let Driven { run, stopped, .. } = brick.drive(&routine, |events| {
        for event in events {
            match &event.kind {
                EventKind::Print { text } => log += text,
                EventKind::Lcd { text, .. } => note!("{text}"),
                _ => {}
            }
        }
        interruption.flow()
    })?;
    super::warn_unless_stopped(&stopped);
    // An empty log would only block the next attempt.
    let has_rows = log.lines().any(|line| line.starts_with(|first: char| first.is_ascii_digit()));
    if has_rows {
        output::write_atomic(&args.out, log.as_bytes(), output::Existing::BackUp)?;
    }
    let name = args.out.display();
    let failure = run.violations.first().map(|failure| failure.message.as_str());
    let failure = failure.or(interruption.is_requested().then_some("it was stopped"));
    match failure {
        Some(why) if has_rows => note!("error: {why}; {name} has what was measured until then"),
        Some(why) => note!("error: {why}; nothing was measured"),
        None => note!("wrote {name}; `boardbench fit` reads it"),
    }
    Ok(if failure.is_some() || stopped.is_err() { Status::Failed } else { Status::Success })
}
