//! The `engine` command.

use std::{env, ffi::OsString, io, path::Path, time::Instant};

use boardbench_arena::{BuiltIn, serve};

use super::Status;
use crate::error::Result;

pub(crate) const ENGINES: &str = "\
Built-in engines: search, renju, lookahead, greedy, classic, casual and random.
The first three take settings for each move: nodes=N or work=N, and time=TIME, which is not
repeatable. search also takes memory=SIZE, as in search:nodes=5000,memory=32KB.";

const EXAMPLES: &str = "\
It reads commands such as START 15 and TURN 7,7 on standard input, until END.
For Piskvork, copy or link this program as pbrain-NAME: it then acts as `engine NAME`.

Examples:
  boardbench engine search
  boardbench engine search:nodes=5000,memory=32KB
  boardbench engine casual --seed 7";

#[derive(clap::Args)]
#[command(after_help = format!("{ENGINES}\n\n{EXAMPLES}"))]
pub(crate) struct Args {
    /// A built-in engine, with any settings after a colon
    #[arg(value_name = "NAME")]
    engine: BuiltIn,
    /// Decides the moves of engines that use chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

/// Returns the command line, with `engine NAME` inserted if the program is called `pbrain-NAME`.
pub(crate) fn command_line() -> Vec<OsString> {
    let mut words: Vec<_> = env::args_os().collect();
    let program = words.first().and_then(|path| Path::new(path).file_stem()?.to_str());
    if let Some(name) = program.unwrap_or_default().to_lowercase().strip_prefix("pbrain-") {
        let name = if name == "boardbench" { "search" } else { name };
        words.splice(..1, ["boardbench", "engine", name].map(OsString::from));
    }
    words
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    #[expect(clippy::disallowed_methods, reason = "a manager's limits are in real time")]
    let start = Instant::now();
    match serve(args.engine, args.seed, io::stdin(), io::stdout(), &|| start.elapsed()) {
        // A manager that has closed the pipe needs no more answers.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Status::Success),
    }
}
