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
static NXC: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples/nxc");
static AVR: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/project/avr");
const HARDWARE: &str = "_hardware.toml";
const CONSOLE: &str = "_console.toml";
const WORKFLOW: &str = include_str!("../../../../assets/project/workflow.yml");
const WORKFLOW_PATH: &str = ".github/workflows/boardbench.yml";

/// The workflow's steps that build an AVR binary, which boardbench does not do itself.
const BUILD: &str = "      - name: Build the program
        run: make

";
const BUILD_BASE: &str = "      - name: Build the program of the base branch
        if: github.event_name == 'pull_request' && hashFiles('.base/Makefile') != ''
        run: make -C .base
";

const EXAMPLES: &str = "\
Examples:
  boardbench init
  boardbench init my-robot
  boardbench init my-robot --language nxc
  boardbench init my-console --language avr
  boardbench init my-robot --git https://example.org/boardbench --rev v0.2.0

A file that is already there is left as it is.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Where to write; it is made if need be
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// What the project's program is written in
    #[arg(long, value_enum, default_value_t)]
    language: Language,
    /// The repository that the CI workflow installs boardbench from [default: the one that this
    /// binary was built from]
    #[arg(long, value_name = "URL", value_parser = source::word)]
    git: Option<String>,
    /// The commit or tag of that repository [default: its newest commit]
    #[arg(long, value_name = "REV", requires = "git", value_parser = source::word)]
    rev: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Language {
    /// ROBOTC, for the gomoku gantry
    #[default]
    Robotc,
    /// NXC, for the gomoku gantry
    Nxc,
    /// C for avr-gcc, for the Othello console
    Avr,
}

impl Language {
    /// Returns what the project needs besides boardbench, and the command that installs that on
    /// Debian or Ubuntu.
    fn tools(self) -> Option<(&'static str, String)> {
        let (names, packages) = match self {
            Self::Robotc => return None,
            Self::Nxc => ("nbc and LEGO's firmware", "nbc nxt-firmware"),
            Self::Avr => ("avr-gcc and simavr", "make gcc gcc-avr avr-libc libsimavr-dev"),
        };
        Some((names, format!("sudo apt-get update && sudo apt-get install -y {packages}")))
    }
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    output::ensure_writable_folder(&args.folder)?;
    let given = args.git.clone().map(|url| Source { url, rev: args.rev.clone() });
    let source = given.or_else(Source::of_this_binary);
    let is_to_fill_in = source.is_none() && !args.folder.join(WORKFLOW_PATH).exists();
    let files = files(source, args.language);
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
    lines.push(String::new());
    if let Some((names, install)) = args.language.tools() {
        lines.push(format!("It needs {names}. On Debian or Ubuntu: {install}"));
    }
    let mut hardware = HARDWARE;
    if args.language == Language::Avr {
        let make = shlex::try_join(["make", "-C", &args.folder.to_string_lossy()])?;
        lines.push(format!("Build it, now and after each change, with: {make}"));
        hardware = CONSOLE;
    }
    lines.push(format!("Try it with: {command}"));
    lines.push(format!("Then describe your machine in {}.", scenarios.join(hardware).display()));
    if is_to_fill_in {
        lines.push(format!(
            "Before the workflow can run, fill in BOARDBENCH in the project's {WORKFLOW_PATH} with the repository\n\
             that you took boardbench from, as: --git URL --rev COMMIT boardbench"
        ));
    }
    print::to_stdout(|out| writeln!(out, "{}", lines.join("\n")))?;
    Ok(Status::Success)
}

/// The scenarios and the program.
fn program_files(language: Language) -> Vec<(PathBuf, Vec<u8>)> {
    let scenarios = SCENARIOS.files().map(|file| ("scenarios", file.path(), file.contents()));
    let copy =
        |(folder, name, text): (&str, &Path, &[u8])| (Path::new(folder).join(name), text.to_vec());
    if language == Language::Robotc {
        let program = built_in::robotc_program().map(|(path, text)| ("robot", path, text));
        return scenarios.chain(program).map(copy).collect();
    }
    if language == Language::Avr {
        let files = AVR.files().chain(AVR.dirs().flat_map(Dir::files));
        return files.map(|file| (file.path().into(), file.contents().to_vec())).collect();
    }
    let example = NXC.dirs().flat_map(Dir::files).filter(|file| !file.path().ends_with(HARDWARE));
    let example = example.map(|file| {
        let is_scenario = file.path().starts_with("scenarios");
        let head: &[u8] = if is_scenario { b"#:schema ../scenario.schema.json\n" } else { b"" };
        (file.path().into(), [head, file.contents()].concat())
    });
    scenarios.filter(|(_, name, _)| name.ends_with(HARDWARE)).map(copy).chain(example).collect()
}

fn files(source: Option<Source>, language: Language) -> Vec<(PathBuf, Vec<u8>)> {
    let tools = language.tools().map(|(names, install)| {
        format!("      - name: Install {names}\n        run: {install}\n\n")
    });
    let (build, build_base) =
        if language == Language::Avr { (BUILD, BUILD_BASE) } else { ("", "") };
    let workflow = WORKFLOW
        .replace("@TOOLS@", &tools.unwrap_or_default())
        .replace("@BUILD@", build)
        .replace("@BUILD_BASE@", build_base)
        .replace("@SOURCE@", &source.map(|source| source.arguments()).unwrap_or_default())
        .replace("@RUST@", env!("CARGO_PKG_RUST_VERSION"));
    let written = [
        ("scenario.schema.json", format!("{:#}\n", boardbench_harness::Scenario::schema())),
        (WORKFLOW_PATH, workflow),
    ];
    program_files(language)
        .into_iter()
        .chain(written.map(|(name, text)| (name.into(), text.into_bytes())))
        .collect()
}
