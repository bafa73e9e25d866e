//! The errors that stop a command.

use std::{
    io,
    path::{Path, PathBuf},
};

use boardbench_arena::{GameError, MatchError};
use boardbench_config::ScenarioError;
use boardbench_core::RecordingError;
use boardbench_serial::{BrickError, PortError};

const WITHOUT_A_WINDOW: &str =
    "`boardbench run --html FILE` shows runs in a browser, and `--gif FILE` needs no window";

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command could not do its work. Each of these makes the exit status 2.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    // Reading inputs.
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    #[error("cannot read {path}: {source}")]
    Read { path: PathBuf, source: io::Error },
    #[error(transparent)]
    Game(GameError),
    #[error("{path}: {source}")]
    GameFile { path: PathBuf, source: GameError },
    #[error(transparent)]
    Recording(#[from] RecordingError),
    #[error("{path}: {source}")]
    RecordingFile { path: PathBuf, source: RecordingError },
    #[error("{path}: {source}. A scenario's name ends in .toml")]
    NotARecording { path: PathBuf, source: RecordingError },
    #[error("{0} is a recording, so --seed and --set cannot change it")]
    RecordingOverridden(PathBuf),
    #[error(transparent)]
    Match(#[from] MatchError),
    #[error(
        "{log} cannot determine the figures{}{}",
        causes.iter().map(|cause| format!("\n  {cause}")).collect::<String>(),
        if *is_partial { "\n--partial writes the rest" } else { "" }
    )]
    Undetermined { log: String, causes: Vec<String>, is_partial: bool },

    // Writing outputs.
    #[error("cannot write {path}: {source}")]
    Write { path: PathBuf, source: Box<Error> },
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\nerror: "))]
    Several(Vec<Error>),
    #[error("{0} and {1} cannot go to the same place")]
    SameDestination(&'static str, &'static str),
    #[error("{flag} is for one run, not {count}; name one scenario and a --seed")]
    TooManyRuns { flag: &'static str, count: u64 },
    #[error(
        "--gdb needs one scenario, whose firmware is an AVR binary or runs on the emulated NXT"
    )]
    NothingToDebug,
    #[error("--coverage measures ROBOTC programs, and no run had one")]
    NothingToCover,
    #[error("--gdb cannot listen on port {port}: {cause}")]
    DebugPort { port: u16, cause: io::Error },
    #[error("cannot write the debug stream: {0}")]
    DebugStream(io::Error),

    // Reasons to refuse a path. They appear inside `Write`, which names it.
    #[error("it is an input")]
    OutputIsInput,
    #[error("that is the name of an input; give the report its own, or -")]
    OutputNamedAsInput,
    #[error("it exists, and is not {kind}; give {flag} another name, or delete the file")]
    OutputOfAnotherKind { flag: &'static str, kind: &'static str },
    #[error("it exists; give another --out")]
    OutputExists,
    #[error("a file is there in place of a folder")]
    NotAFolder,
    #[error("the name of a settings file ends in .toml; give another --out")]
    SettingsNotToml,
    #[error("the scenario is read from it; give another --out")]
    SettingsAreInput,
    #[error("it exists, and this command did not write it; give another --out")]
    SettingsNotGenerated,

    // Drawing.
    #[error(transparent)]
    Draw(#[from] boardbench_draw::DrawError),
    #[cfg(feature = "viewer")]
    #[error(transparent)]
    Viewer(#[from] ViewerError),
    #[cfg(not(feature = "viewer"))]
    #[error("this build has no window (the feature `viewer`); {WITHOUT_A_WINDOW}")]
    NoViewer,

    // Serial lines.
    #[error(transparent)]
    Port(#[from] PortError),
    #[error("give --pty or --port")]
    NoPort,
    #[error("cannot list the serial ports: {0}")]
    ListPorts(serialport::Error),
    #[error("{device}: {source}")]
    Brick { device: String, source: BrickError },
    #[error("[firmware] is over the limit of {} MiB", limit_bytes >> 20)]
    FirmwareSettingsTooLarge { limit_bytes: usize },

    // Failures of the system or of a library.
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    ThreadPool(#[from] rayon::ThreadPoolBuildError),
    #[error(transparent)]
    Quote(#[from] shlex::QuoteError),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Toml(#[from] toml_edit::TomlError),
    #[error(transparent)]
    Report(#[from] boardbench_report::ReportError),
}

impl Error {
    pub(crate) fn cannot_write(path: &Path, cause: impl Into<Self>) -> Self {
        Self::Write { path: path.to_owned(), source: Box::new(cause.into()) }
    }
}

/// Why the viewer could not open, or could not do what its user asked.
#[cfg(feature = "viewer")]
#[derive(Debug, thiserror::Error)]
pub(crate) enum ViewerError {
    #[error("cannot open a window: there is no display (DISPLAY is not set). {WITHOUT_A_WINDOW}")]
    NoDisplay,
    #[error("cannot open a window: no graphics adapter was found. {WITHOUT_A_WINDOW}")]
    NoAdapter,
    #[error(
        "cannot open a window: the display does not answer, or its libraries are missing. \
         {WITHOUT_A_WINDOW}"
    )]
    NoEventLoop,
    #[error("cannot open a window: {panic_message}. {WITHOUT_A_WINDOW}")]
    Startup { panic_message: String },
    #[error("the window failed. {WITHOUT_A_WINDOW}")]
    Crashed,
    #[error(transparent)]
    Screenshot(bevy::image::IntoDynamicImageError),
    #[error("a gantry and a console cannot be compared")]
    DifferentRigs,
    #[error("a recording cannot be played; open its scenario")]
    RecordingNotPlayable,
    #[error("the program is a trace, which nobody can play")]
    TraceNotPlayable,
    #[error("the brick has stopped")]
    BrickStopped,
    #[error("the run has ended; go back in time to play on from there")]
    RunEnded,
    #[error("Correct the error at the top first.")]
    UnresolvedError,
    #[error(transparent)]
    Refused(#[from] boardbench_core::Refusal),
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
}
