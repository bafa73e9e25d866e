//! The `view` command.

mod opened;

use std::{io, ops::RangeInclusive, path::PathBuf};

use boardbench_hal::Instant;
use boardbench_units::Time;

#[cfg(feature = "viewer")]
pub(crate) use self::opened::record;
pub(crate) use self::opened::{Feed, Opened};
use crate::{
    Status,
    animation::Animation,
    output::{Destination, Kind},
};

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
pub(crate) const SPEEDS: RangeInclusive<f64> = 0.001..=1000.0;
pub(crate) const SIZE_MIN: [u32; 2] = [1000, 600];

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
        .filter(|sides: &[u32; 2]| (0..2).all(|n| (SIZE_MIN[n]..=8000).contains(&sides[n])))
        .ok_or("expected a size such as 1920x1080, from 1000x600 to 8000x8000")
}

pub(crate) fn follow(name: PathBuf, feed: Feed) -> io::Result<()> {
    let args = Args { path: Some(name), speed: Some(1.0), ..Args::default() };
    open(args, Some(Opened::Brick(feed.into())), None, None)
}

pub(crate) fn instant(time: Time) -> Instant {
    Instant::START + time.duration()
}

pub(crate) fn run(args: Args) -> io::Result<Status> {
    let first =
        args.path.as_ref().map(|path| Opened::read(path, &args.set, args.seed)).transpose()?;
    let ghost = args.ghost.as_ref().map(|path| Opened::read(path, &[], None)).transpose()?;
    let [gif, screenshot] = Destination::open_all(
        [(Kind::GIF, &args.gif), (Kind::SCREENSHOT, &args.screenshot)],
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
