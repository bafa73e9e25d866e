//! The `init` command.

mod source;

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use self::source::Source;
use super::Status;
use crate::{
    built_in,
    error::{Error, Result},
    output::{self, Existing},
    print,
};

static SCENARIOS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/project/scenarios");
const WORKFLOW: &str = include_str!("../../../../assets/project/workflow.yml");
const WORKFLOW_PATH: &str = ".github/workflows/boardbench.yml";

const EXAMPLES: &str = "\
Examples:
  boardbench init
  boardbench init my-robot
  boardbench init my-robot --git https://example.org/boardbench --rev v0.1.0

A file that is already there is left as it is.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Where to write; it is made if need be
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// The repository that the CI workflow installs boardbench from [default: the one that this
    /// binary was built from]
    #[arg(long, value_name = "URL", value_parser = source::word)]
    git: Option<String>,
    /// The commit or tag of that repository [default: its newest commit]
    #[arg(long, value_name = "REV", requires = "git", value_parser = source::word)]
    rev: Option<String>,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    output::ensure_writable_folder(&args.folder)?;
    let given = args.git.clone().map(|url| Source { url, rev: args.rev.clone() });
    let source = given.or_else(Source::of_this_binary);
    let is_to_fill_in = source.is_none() && !args.folder.join(WORKFLOW_PATH).exists();
    let files = files(source);
    // The folders come first, so that a failure to make one does not leave half a project.
    for folder in files.iter().filter_map(|(name, _)| Some(args.folder.join(name.parent()?))) {
        output::make_folder(&folder).map_err(|error| Error::cannot_write(&folder, error))?;
    }
    let mut lines = Vec::new();
    for (name, bytes) in files {
        let path = args.folder.join(&name);
        let is_new = output::write_atomic(&path, &bytes, Existing::Keep)?;
        let (verb, why) = if is_new { ("wrote", "") } else { ("kept ", ", which was there") };
        lines.push(format!("{verb} {}{why}", name.display()));
    }
    let scenarios = args.folder.join("scenarios");
    let scenarios = scenarios.strip_prefix(".").unwrap_or(&scenarios);
    let command = shlex::try_join(["boardbench", "run", &scenarios.to_string_lossy()])?;
    lines.push(format!("\nTry it with: {command}"));
    lines.push(format!(
        "Then describe your machine in {}.",
        scenarios.join("_hardware.toml").display()
    ));
    if is_to_fill_in {
        lines.push(format!(
            "Before the workflow can run, fill in BOARDBENCH in {WORKFLOW_PATH} with the repository\n\
             that you took boardbench from, as: --git URL --rev COMMIT boardbench"
        ));
    }
    print::to_stdout(|out| writeln!(out, "{}", lines.join("\n")))?;
    Ok(Status::Success)
}

fn files(source: Option<Source>) -> Vec<(PathBuf, Vec<u8>)> {
    let scenarios = SCENARIOS.files().map(|file| ("scenarios", file.path(), file.contents()));
    let program = built_in::robotc_program().map(|(path, text)| ("robot", path, text));
    let copies = scenarios.chain(program);
    let workflow = WORKFLOW
        .replace("@SOURCE@", &source.map(|source| source.arguments()).unwrap_or_default())
        .replace("@RUST@", env!("CARGO_PKG_RUST_VERSION"));
    let written = [
        ("scenario.schema.json", format!("{:#}\n", boardbench_harness::Scenario::schema())),
        (WORKFLOW_PATH, workflow),
    ];
    copies
        .map(|(folder, name, text)| (Path::new(folder).join(name), text.to_vec()))
        .chain(written.map(|(name, text)| (name.into(), text.into_bytes())))
        .collect()
}
