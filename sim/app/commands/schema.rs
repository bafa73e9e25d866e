//! The `schema` command.

use boardbench_core::Loader;

use super::Status;
use crate::{error::Result, output::Destination};

const EXAMPLES: &str = "\
Examples:
  boardbench schema             # save it, and start a scenario with the line `#:schema FILE`
  boardbench schema --markdown  # every key with its default and range, for people";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Print the same keys as a page of Markdown
    #[arg(long)]
    markdown: bool,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let reference = Loader::new(crate::built_in::rigs()).reference();
    Destination::Stdout.write(|out| match args.markdown {
        true => write!(out, "{}", reference.markdown()),
        false => writeln!(out, "{:#}", reference.json_schema()),
    })?;
    Ok(Status::Success)
}
