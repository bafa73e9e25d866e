//! Saves files from the window, into the working folder and under a name that is still free.

use std::{
    path::{self, Path, PathBuf},
    thread::{self, JoinHandle},
};

use boardbench_core::Recording;
use boardbench_draw::animation::Animation;
use boardbench_hal::Instant;

use super::session::Session;
use crate::{
    error::Result,
    output::{recordings::stem, write_numbered},
};

#[derive(Debug, Clone, Copy)]
pub(super) enum SaveKind {
    Scenario,
    Recording,
    Animation,
}

#[derive(Default)]
pub(super) struct Saver {
    /// The thread that is making a GIF, which takes several seconds.
    animation: Option<JoinHandle<String>>,
}

impl Saver {
    /// Saves the run, and returns a message for the user.
    pub(super) fn save(&mut self, kind: SaveKind, session: &Session) -> String {
        let recording = session.recording();
        let stem = stem(&recording.summary().scenario);
        match (kind, session.recorder()) {
            (SaveKind::Scenario, Some(recorder)) => {
                let saved = write(&stem, "toml", recorder.to_scenario(Path::new("")).as_bytes());
                let hint =
                    saved.as_ref().map_or("", |_| ". The command boardbench run repeats it.");
                outcome(saved) + hint
            }
            (SaveKind::Animation, _) if self.animation.is_some() => {
                "The last GIF is still being made.".to_owned()
            }
            (SaveKind::Animation, _) => {
                let bytes = recording.to_bytes();
                self.animation = Some(thread::spawn(move || outcome(animate(&bytes, &stem))));
                "Making the GIF...".to_owned()
            }
            (SaveKind::Recording | SaveKind::Scenario, _) => {
                outcome(write(&stem, Recording::EXTENSION, &recording.to_bytes()))
            }
        }
    }

    pub(super) fn poll(&mut self) -> Option<String> {
        self.animation.take_if(|work| work.is_finished())?.join().ok()
    }
}

/// Closing the window does not lose an animation that is under way.
impl Drop for Saver {
    fn drop(&mut self) {
        self.animation.take().map(JoinHandle::join);
    }
}

fn animate(recording: &[u8], stem: &str) -> Result<PathBuf> {
    let recording = Recording::from_bytes(recording, crate::built_in::rigs())?;
    let mut gif = Vec::new();
    Animation::new(&recording, Instant::START..Instant::NEVER, None)?.write(
        &mut gif,
        &recording,
        || (),
    )?;
    write(stem, "gif", &gif)
}

fn write(stem: &str, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    write_numbered(|number| format!("{stem}-take{number}.{extension}").into(), bytes)
}

fn outcome(saved: Result<PathBuf>) -> String {
    match saved.and_then(|file| Ok(path::absolute(file)?)) {
        Ok(path) => format!("Saved {}", path.display()),
        Err(error) => format!("Not saved: {error}"),
    }
}
