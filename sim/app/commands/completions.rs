//! The `completions` command.

use clap_complete::Shell;

use super::Status;
use crate::{error::Result, print};

const EXAMPLES: &str = "\
Examples:
  boardbench completions bash > ~/.local/share/bash-completion/completions/boardbench
  boardbench completions zsh > ~/.zfunc/_boardbench
  boardbench completions fish > ~/.config/fish/completions/boardbench.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The shell to write the script for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(args: &Args, mut command: clap::Command) -> Result<Status> {
    // The generator panics if it cannot write, as on a full disk.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, env!("CARGO_PKG_NAME"), &mut script);
    print::to_stdout(|out| out.write_all(&script))?;
    Ok(Status::Success)
}
