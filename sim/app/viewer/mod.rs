//! The interactive viewer: a window that shows a run, and lets the user play.

mod app;
mod canvas;
mod debugger;
mod echo;
mod launcher;
mod notice;
mod panels;
mod playback;
mod saving;
mod scene;
mod screenshot;
mod session;
mod state;
mod theme;

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
};

use bevy::app::AppExit;

use self::state::Viewer;
use crate::{
    error::{Result, ViewerError},
    viewing::{Options, ViewSource},
};

static HAS_OPENED: AtomicBool = AtomicBool::new(false);

/// Opens the window, and returns when it closes.
pub(crate) fn open(
    options: Options,
    first: Option<ViewSource>,
    ghost: Option<ViewSource>,
) -> Result<()> {
    if cfg!(all(unix, not(target_os = "macos")))
        && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty())
    {
        return Err(ViewerError::NoDisplay.into());
    }
    let viewer = Viewer::new(&options, first, ghost)?;
    let (result_sender, screenshot_result) = mpsc::channel();
    let run = || {
        let size = options.size.unwrap_or([1280, 720]);
        let mut app = app::new(viewer, size, options.screenshot.is_some());
        if let Some(destination) = options.screenshot {
            screenshot::take(&mut app, destination, result_sender);
        }
        app.run()
    };
    match catch_failure_to_open(run)? {
        AppExit::Error(_) => Err(ViewerError::Crashed.into()),
        AppExit::Success => screenshot_result.try_recv().unwrap_or(Ok(())),
    }
}

/// Turns a panic before the first frame into an error. Bevy has no other way to report that it
/// found no display or no graphics adapter.
fn catch_failure_to_open(run: impl FnOnce() -> AppExit) -> Result<AppExit, ViewerError> {
    static MESSAGE: OnceLock<String> = OnceLock::new();
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if HAS_OPENED.load(Relaxed) {
            default_hook(info);
        } else {
            MESSAGE.get_or_init(|| info.payload_as_str().unwrap_or_default().to_owned());
        }
    }));
    panic::catch_unwind(AssertUnwindSafe(run)).map_err(|payload| match MESSAGE.get() {
        None => panic::resume_unwind(payload),
        Some(message) if message.contains("GPU") || message.contains("adapter") => {
            ViewerError::NoAdapter
        }
        Some(message) if message.contains("event loop") => ViewerError::NoEventLoop,
        Some(message) => ViewerError::Startup {
            panic_message: message.lines().next().unwrap_or_default().to_owned(),
        },
    })
}
