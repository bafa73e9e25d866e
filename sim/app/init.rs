//! The `init` command.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use boardbench_harness::Scenario;
use include_dir::{Dir, include_dir};

use crate::{Status, built_in, output, print};

static SCENARIOS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/project/scenarios");
const WORKFLOW: &str = include_str!("../../assets/project/workflow.yml");

const EXAMPLES: &str = "\
Examples:
  boardbench init
  boardbench init my-robot

A file that is already there is left as it is.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Where to write; it is made if need be
    #[arg(default_value = ".")]
    folder: PathBuf,
}

pub(crate) fn run(args: &Args) -> io::Result<Status> {
    output::try_folder(&args.folder)?;
    let files = files();
    // First, so that a folder which cannot be made leaves no half of a project.
    for folder in files.iter().filter_map(|(name, _)| Some(args.folder.join(name.parent()?))) {
        output::make_folder(&folder).map_err(|error| output::named(&folder, &error))?;
    }
    let mut lines = Vec::new();
    for (name, bytes) in files {
        let path = args.folder.join(&name);
        let is_new = write_new(&path, &bytes).map_err(|error| output::named(&path, &error))?;
        let (verb, why) = if is_new { ("wrote", "") } else { ("kept ", ", which was there") };
        lines.push(format!("{verb} {}{why}", name.display()));
    }
    let scenarios = args.folder.join("scenarios");
    let scenarios = scenarios.strip_prefix(".").unwrap_or(&scenarios);
    let command = shlex::try_join(["boardbench", "run", &scenarios.to_string_lossy()])
        .map_err(io::Error::other)?;
    lines.push(format!("\nTry it with: {command}"));
    lines.push(format!(
        "Then describe your machine in {}.",
        scenarios.join("_hardware.toml").display()
    ));
    print::to_stdout(|out| writeln!(out, "{}", lines.join("\n")))?;
    Ok(Status::AllHeld)
}

fn files() -> Vec<(PathBuf, Vec<u8>)> {
    let scenarios = SCENARIOS.files().map(|file| ("scenarios", file.path(), file.contents()));
    let program = built_in::robotc_program().map(|(path, text)| ("robot", path, text));
    let copies = scenarios.chain(program);
    let workflow = WORKFLOW
        .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
        .replace("@RUST@", env!("CARGO_PKG_RUST_VERSION"));
    let written = [
        ("scenario.schema.json", format!("{:#}\n", Scenario::schema())),
        (".github/workflows/boardbench.yml", workflow),
    ];
    copies
        .map(|(folder, name, text)| (Path::new(folder).join(name), text.to_vec()))
        .chain(written.map(|(name, text)| (name.into(), text.into_bytes())))
        .collect()
}

/// False if the name is taken.
fn write_new(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        // Part of a file would be kept by the next try.
        file => file?.write_all(bytes).map(|()| true).inspect_err(|_| drop(fs::remove_file(path))),
    }
}
