//! The `view` command.

use std::path::PathBuf;

use boardbench_draw::animation::Animation;
use boardbench_hal::Instant;
use boardbench_units::Time;

use super::{Status, flags::ValueError};
#[cfg(feature = "viewer")]
use crate::viewer::open;
use crate::{
    error::Result,
    output::{self, Destination, Kind},
    viewing::{BrickFeed, Options, SIZE_MIN, SPEEDS, ViewSource},
};

const EXAMPLES: &str = "\
Examples:
  boardbench view
  boardbench view my.toml --seed 7 --set firmware.set.x_power=70
  boardbench view my.toml --play
  boardbench view runs/my-seed7.bbrec old/my-seed7.bbrec
  boardbench view my.toml --at 12s --screenshot turn.png
  boardbench view runs/my-seed7.bbrec --at 10s --until 40s --speed 4 --gif scan.gif";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A scenario or a recording [default: offer the built-in scenarios]
    path: Option<PathBuf>,
    /// A second one, to show as a ghost beside it
    #[arg(conflicts_with = "gif")]
    ghost: Option<PathBuf>,
    /// Run this seed, not the scenario's first
    #[arg(long, value_name = "N", requires = "path")]
    seed: Option<u64>,
    /// Set any dotted key of the first scenario; may be repeated
    #[arg(long, value_name = "KEY=VALUE", requires = "path")]
    set: Vec<String>,
    /// Take the human's place
    #[arg(long, requires = "path", conflicts_with = "gif")]
    play: bool,
    /// Start at this time, such as 12s, and paused
    #[arg(long, value_name = "TIME", requires = "path")]
    at: Option<Time>,
    /// The speed as a multiple of real time, from 0.001 to 1000 [default: 4 for the gantry,
    /// and 1 for the console]
    #[arg(long, value_name = "N", value_parser = speed)]
    speed: Option<f64>,
    /// The window's size [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size, conflicts_with = "gif")]
    size: Option<[u32; 2]>,
    /// Save the window as a PNG, at --at or else the run's end, and exit
    #[arg(long, value_name = "FILE", conflicts_with = "gif")]
    screenshot: Option<PathBuf>,
    /// Print each event as it is simulated
    #[arg(long, conflicts_with = "gif")]
    events: bool,
    /// Write the run as an animated GIF, with no window
    #[arg(long, value_name = "FILE", requires = "path")]
    gif: Option<PathBuf>,
    /// End the GIF at this time
    #[arg(long, value_name = "TIME", requires = "gif")]
    until: Option<Time>,
}

fn speed(text: &str) -> Result<f64, ValueError> {
    let number = text.trim().trim_end_matches(['x', '×']).parse().ok();
    number
        .filter(|speed| SPEEDS.contains(speed))
        .ok_or(ValueError::Expected("a number from 0.001 to 1000"))
}

fn size(text: &str) -> Result<[u32; 2], ValueError> {
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| {
        Some([width.trim().parse().ok()?, height.trim().parse().ok()?])
    });
    sides
        .filter(|sides: &[u32; 2]| (0..2).all(|n| (SIZE_MIN[n]..=8000).contains(&sides[n])))
        .ok_or(ValueError::Expected("a size such as 1920x1080, from 1000x600 to 8000x8000"))
}

/// Opens the window on a virtual brick that another thread is serving.
pub(super) fn follow(name: PathBuf, feed: BrickFeed) -> Result<()> {
    let options = Options { path: Some(name), speed: Some(1.0), ..Options::default() };
    open(options, Some(ViewSource::Brick(feed.into())), None)
}

fn instant(time: Time) -> Instant {
    Instant::START + time.duration()
}

pub(crate) fn run(args: Args) -> Result<Status> {
    let first =
        args.path.as_ref().map(|path| ViewSource::read(path, &args.set, args.seed)).transpose()?;
    let ghost = args.ghost.as_ref().map(|path| ViewSource::read(path, &[], None)).transpose()?;
    let [gif, screenshot] = Destination::open_all(
        [(Kind::GIF, &args.gif), (Kind::SCREENSHOT, &args.screenshot)],
        args.path.iter().chain(&args.ghost),
    )?;
    match (gif, first) {
        (Some(destination), Some(first)) => {
            let recording = first.into_recording();
            let span =
                args.at.map_or(Instant::START, instant)..args.until.map_or(Instant::NEVER, instant);
            let animation = Animation::new(&recording, span, args.speed)?;
            destination.write(|out| output::write_gif(out, &animation, &recording))?;
        }
        (_, first) => {
            let Args { path, set, play, at, speed, size, events, .. } = args;
            let options = Options {
                path,
                changes: set,
                is_interactive: play,
                start: at.map(instant),
                speed,
                size,
                prints_events: events,
                screenshot,
            };
            open(options, first, ghost)?;
        }
    }
    Ok(Status::Success)
}

#[cfg(not(feature = "viewer"))]
fn open(_: Options, _: Option<ViewSource>, _: Option<ViewSource>) -> Result<()> {
    Err(crate::error::Error::NoViewer)
}
