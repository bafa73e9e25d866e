//! Saving from the window: into the working folder, under a name that is still free.

use std::{
    io,
    path::{self, Path, PathBuf},
    thread::{self, JoinHandle},
};

use boardbench_core::Recording;
use boardbench_hal::Instant;

use super::session::Session;
use crate::{animation::Animation, output::write_numbered, recordings::stem};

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
        let stem = stem(&recording.summary().scenario);
        match (what, session.recorder()) {
            (What::Scenario, Some(recorder)) => {
                let saved = write(&stem, "toml", recorder.to_scenario(Path::new("")).as_bytes());
                let hint =
                    saved.as_ref().map_or("", |_| ". The command boardbench run repeats it.");
                outcome(saved) + hint
            }
            (What::Animation, _) if self.animation.is_some() => {
                "The last GIF is still being made.".to_owned()
            }
            (What::Animation, _) => {
                let bytes = recording.to_bytes();
                self.animation = Some(thread::spawn(move || outcome(animate(&bytes, &stem))));
                "Making the GIF...".to_owned()
            }
            (What::Recording | What::Scenario, _) => {
                outcome(write(&stem, Recording::EXTENSION, &recording.to_bytes()))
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

fn animate(recording: &[u8], stem: &str) -> io::Result<PathBuf> {
    let (recording, mut gif) = (
        Recording::from_bytes(recording, crate::built_in::rigs()).map_err(io::Error::other)?,
        Vec::new(),
    );
    Animation::new(&recording, Instant::START..Instant::NEVER, None)?
        .write(&mut gif, &recording)?;
    write(stem, "gif", &gif)
}

fn write(stem: &str, ending: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    write_numbered(|number| format!("{stem}-take{number}.{ending}").into(), bytes)
}

fn outcome(saved: io::Result<PathBuf>) -> String {
    match saved.and_then(path::absolute) {
        Ok(path) => format!("Saved {}", path.display()),
        Err(error) => format!("Not saved: {error}"),
    }
}
