//! The `view` command.

use std::{
    io,
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, Sender},
};

use boardbench_hal::Instant;
use boardbench_harness::{
    Input, Scenario, Simulation,
    recording::{Recorder, Recording, RecordingError},
    serial::{Follower, Happening},
};
use boardbench_units::Time;

use crate::{Status, animation::Animation, built_in, output::Destination, print::note, report};

const EXAMPLES: &str = "\
Examples:
  boardbench view
  boardbench view my.toml --seed 7 --set firmware.set.x_power=70
  boardbench view my.toml --play
  boardbench view runs/my-seed7.bbrec old/my-seed7.bbrec
  boardbench view my.toml --at 12s --screenshot turn.png
  boardbench view runs/my-seed7.bbrec --at 10s --until 40s --speed 4 --gif scan.gif";

pub(crate) const WITHOUT_A_WINDOW: &str =
    "`boardbench run --html FILE` shows runs in a browser, and `--gif FILE` needs no window";
pub(crate) const SPEEDS: std::ops::RangeInclusive<f64> = 0.001..=1000.0;

#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A scenario or a recording [default: offer the built-in scenarios]
    pub path: Option<PathBuf>,
    /// Another, to show as a ghost beside it
    #[arg(conflicts_with = "gif")]
    pub ghost: Option<PathBuf>,
    /// Run this seed, not the scenario's first
    #[arg(long, value_name = "N", requires = "path")]
    pub seed: Option<u64>,
    /// Set any dotted key of the first scenario; may be repeated
    #[arg(long, value_name = "KEY=VALUE", requires = "path")]
    pub set: Vec<String>,
    /// Take the human's place
    #[arg(long, requires = "path", conflicts_with = "gif")]
    pub play: bool,
    /// Start at this time, such as 12s, and paused
    #[arg(long, value_name = "TIME", requires = "path")]
    pub at: Option<Time>,
    /// Times real time, from 0.001 to 1000
    #[arg(long, value_name = "N", value_parser = speed)]
    pub speed: Option<f64>,
    /// The window's size [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size, conflicts_with = "gif")]
    pub size: Option<[u32; 2]>,
    /// Save the window as a PNG, at --at or else the run's end, and exit
    #[arg(long, value_name = "FILE", conflicts_with = "gif")]
    pub screenshot: Option<PathBuf>,
    /// Print each event as it is simulated
    #[arg(long, conflicts_with = "gif")]
    pub events: bool,
    /// Write the run as an animated GIF, with no window
    #[arg(long, value_name = "FILE", requires = "path")]
    gif: Option<PathBuf>,
    /// End the GIF at this time
    #[arg(long, value_name = "TIME", requires = "gif")]
    until: Option<Time>,
}

fn speed(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches(['x', '×']).parse().ok();
    number.filter(|speed| SPEEDS.contains(speed)).ok_or("expected a number from 0.001 to 1000")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| {
        Some([width.trim().parse().ok()?, height.trim().parse().ok()?])
    });
    sides
        .filter(|sides| matches!(sides, [1000..=8000, 600..=8000]))
        .ok_or("expected a size such as 1920x1080, from 1000x600 to 8000x8000")
}

/// What a path turned out to be.
pub(crate) enum Opened {
    Scenario(Scenario),
    Recording(Box<Recording>),
    Brick(Box<Feed>),
}

/// A virtual brick that another thread is serving.
pub(crate) struct Feed {
    pub follower: Follower,
    pub happenings: Receiver<Happening>,
    /// If it has no simulated human.
    pub hands: Option<Sender<Input>>,
}

pub(crate) fn follow(name: PathBuf, feed: Feed) -> io::Result<()> {
    let args = Args { path: Some(name), speed: Some(1.0), ..Args::default() };
    open(args, Some(Opened::Brick(feed.into())), None, None)
}

impl Opened {
    /// An error is for people to read, and may have colour in it.
    pub(crate) fn read(path: &Path, changes: &[String], seed: Option<u64>) -> Result<Self, String> {
        let name = path.display();
        let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        if is_toml {
            let scenario = built_in::load(path, changes);
            let scenario = scenario.map_err(|error| report::error(&error))?;
            let seed = seed.unwrap_or(*scenario.seeds().range().start());
            return Ok(Self::Scenario(scenario.with_seeds(boardbench_harness::Seeds::one(seed))));
        }
        match Recording::open(path) {
            Ok(_) if seed.is_some() || !changes.is_empty() => {
                Err(format!("error: {name} is a recording, so --seed and --set cannot change it"))
            }
            Ok(recording) => Ok(Self::Recording(recording.into())),
            Err(error @ RecordingError::Foreign) => {
                Err(format!("error: {name}: {error}. A scenario's name ends in .toml"))
            }
            Err(error) => Err(format!("error: {name}: {error}")),
        }
    }

    /// A scenario is run to its end.
    pub(crate) fn into_recording(self) -> Recording {
        match self {
            Self::Scenario(scenario) => record(&scenario).finish().1,
            Self::Recording(recording) => *recording,
            Self::Brick(feed) => feed.follower.finish(),
        }
    }
}

pub(crate) fn record(scenario: &Scenario) -> Recorder {
    Recorder::new(Simulation::new(scenario, *scenario.seeds().range().start()))
}

pub(crate) fn instant(time: Time) -> Instant {
    Instant::START + time.duration()
}

pub(crate) fn run(args: Args) -> io::Result<Status> {
    let first = args.path.as_ref().map(|path| Opened::read(path, &args.set, args.seed));
    let ghost = args.ghost.as_ref().map(|path| Opened::read(path, &[], None));
    let (first, ghost) = match first.transpose().and_then(|first| Ok((first, ghost.transpose()?))) {
        Ok(opened) => opened,
        Err(message) => {
            note!("{message}");
            return Ok(Status::BadInput);
        }
    };
    let [gif, screenshot] = Destination::open_all(
        [("--gif", &args.gif), ("--screenshot", &args.screenshot)],
        args.path.iter().chain(&args.ghost),
    )?;
    match (gif, first) {
        (Some(place), Some(first)) => {
            let recording = first.into_recording();
            let span =
                args.at.map_or(Instant::START, instant)..args.until.map_or(Instant::NEVER, instant);
            let animation = Animation::new(&recording, span, args.speed)?;
            place.write(|out| animation.write(out, &recording))?;
        }
        (_, first) => open(args, first, ghost, screenshot)?,
    }
    Ok(Status::AllHeld)
}

#[cfg(feature = "viewer")]
use crate::window::open;

#[cfg(not(feature = "viewer"))]
fn open(_: Args, _: Option<Opened>, _: Option<Opened>, _: Option<Destination>) -> io::Result<()> {
    Err(io::Error::other(format!(
        "this build has no window (the feature `viewer`); {WITHOUT_A_WINDOW}"
    )))
}
