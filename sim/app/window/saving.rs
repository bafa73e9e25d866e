//! Saving from the window: into the working folder, under a name that is still free.

use std::{
    io,
    path::{self, Path, PathBuf},
    thread::{self, JoinHandle},
};

use boardbench_hal::Instant;
use boardbench_harness::recording::Recording;

use super::session::Session;
use crate::{animation::Animation, output::write_whole, recordings::stem};

#[derive(Debug, Clone, Copy)]
pub(super) enum What {
    Scenario,
    Recording,
    Animation,
}

#[derive(Default)]
pub(super) struct Saver {
    /// An animation takes seconds, so it is made beside the window.
    animation: Option<JoinHandle<String>>,
}

impl Saver {
    /// Says what came of it.
    pub(super) fn save(&mut self, what: What, session: &Session) -> String {
        let recording = session.recording();
        let name = |ending| free_name(&stem(&recording.summary().scenario), ending);
        match (what, session.recorder()) {
            (What::Scenario, Some(recorder)) => {
                let path = name("toml");
                let saved = write_whole(&path, recorder.to_scenario(Path::new("")).as_bytes());
                let hint =
                    saved.as_ref().map_or("", |()| ". The command boardbench run repeats it.");
                outcome(&path, saved) + hint
            }
            (What::Animation, _) if self.animation.is_some() => {
                "The last GIF is still being made.".to_owned()
            }
            (What::Animation, _) => {
                let (path, bytes) = (name("gif"), recording.to_bytes());
                let started = format!("Making {}...", path.display());
                self.animation =
                    Some(thread::spawn(move || outcome(&path, animate(&bytes, &path))));
                started
            }
            (What::Recording | What::Scenario, _) => {
                let path = name(Recording::EXTENSION);
                outcome(&path, write_whole(&path, &recording.to_bytes()))
            }
        }
    }

    pub(super) fn news(&mut self) -> Option<String> {
        self.animation.take_if(|work| work.is_finished())?.join().ok()
    }
}

/// Closing the window does not lose an animation that is under way.
impl Drop for Saver {
    fn drop(&mut self) {
        self.animation.take().map(JoinHandle::join);
    }
}

fn animate(recording: &[u8], path: &Path) -> io::Result<()> {
    let (recording, mut gif) =
        (Recording::from_bytes(recording).map_err(io::Error::other)?, Vec::new());
    Animation::new(&recording, Instant::START..Instant::NEVER, None)?
        .write(&mut gif, &recording)?;
    write_whole(path, &gif)
}

fn free_name(stem: &str, ending: &str) -> PathBuf {
    let mut names = (1u32..).map(|number| PathBuf::from(format!("{stem}-take{number}.{ending}")));
    names.find(|path| !path.exists()).unwrap_or_default()
}

fn outcome(path: &Path, saved: io::Result<()>) -> String {
    match saved.and_then(|()| path::absolute(path)) {
        Ok(path) => format!("Saved {}", path.display()),
        Err(error) => format!("Not saved: {error}"),
    }
}
