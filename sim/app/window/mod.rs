//! The window: opening it, and saying why it could not be opened.

mod acts;
mod app;
mod echo;
mod launcher;
mod notice;
mod panels;
mod playback;
mod saving;
mod scene;
mod screenshot;
mod session;
mod stage;
mod theme;
mod viewer;

use std::{
    io,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use bevy::app::AppExit;

use self::viewer::Viewer;
use crate::{
    output::Destination,
    view::{Args, Opened, WITHOUT_A_WINDOW},
};

static HAS_OPENED: AtomicBool = AtomicBool::new(false);

pub(crate) fn open(
    args: Args,
    first: Option<Opened>,
    ghost: Option<Opened>,
    screenshot: Option<Destination>,
) -> io::Result<()> {
    let cannot = |cause: &str| {
        io::Error::other(format!("cannot open a window: {cause}. {WITHOUT_A_WINDOW}"))
    };
    if cfg!(all(unix, not(target_os = "macos")))
        && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty())
    {
        return Err(cannot("there is no display (DISPLAY is not set)"));
    }
    let viewer = Viewer::new(&args, first, ghost).map_err(io::Error::other)?;
    let saved = Arc::new(OnceLock::new());
    let run = || {
        let mut app = app::new(viewer, args.size.unwrap_or([1280, 720]), screenshot.is_some());
        if let Some(place) = screenshot {
            screenshot::take(&mut app, place, saved.clone());
        }
        app.run()
    };
    match catch_failure_to_open(run) {
        Err(cause) if cause.contains("GPU") || cause.contains("adapter") => {
            Err(cannot("no graphics adapter was found"))
        }
        Err(cause) if cause.contains("event loop") => {
            Err(cannot("the display does not answer, or its libraries are missing"))
        }
        Err(cause) => Err(cannot(cause.lines().next().unwrap_or_default())),
        Ok(AppExit::Error(_)) => {
            Err(io::Error::other(format!("the window failed. {WITHOUT_A_WINDOW}")))
        }
        Ok(AppExit::Success) => {
            saved.get().cloned().flatten().map_or(Ok(()), |why: String| Err(io::Error::other(why)))
        }
    }
}

/// Bevy has no other way to say that it found no display or no adapter than to panic.
fn catch_failure_to_open(run: impl FnOnce() -> AppExit) -> Result<AppExit, String> {
    static CAUSE: OnceLock<String> = OnceLock::new();
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| match HAS_OPENED.load(Relaxed) {
        true => usual(info),
        false => drop(CAUSE.get_or_init(|| info.payload_as_str().unwrap_or_default().to_owned())),
    }));
    panic::catch_unwind(AssertUnwindSafe(run))
        .map_err(|payload| CAUSE.get().cloned().unwrap_or_else(|| panic::resume_unwind(payload)))
}
