//! Saves files from the window, into the working folder and under a name that is still free.

use std::{
    path,
    thread::{self, JoinHandle},
};

use boardbench_core::Recording;
use boardbench_draw::animation::Animation;
use boardbench_hal::Instant;

use super::session::Session;
use crate::{
    error::{Result, ViewerError},
    output::{recordings::stem, write_numbered},
};

#[derive(Debug, Clone)]
pub(super) enum SaveKind {
    Scenario,
    Recording,
    Animation,
    /// The plots' values, as these bytes of CSV.
    Table(Vec<u8>),
}

/// The threads that are saving. Each ends with a message for the user.
#[derive(Default)]
pub(super) struct Saver(Vec<JoinHandle<String>>);

impl Saver {
    pub(super) fn save(&mut self, kind: SaveKind, session: &Session) {
        let recording = session.recording().clone();
        let text = matches!(kind, SaveKind::Scenario).then(|| session.describe()).flatten();
        let save = move || -> Result<String> {
            let (extension, bytes, hint) = match kind {
                SaveKind::Scenario => {
                    let text =
                        text.and_then(|text| text.recv().ok()).ok_or(ViewerError::Crashed)?;
                    ("toml", text.into_bytes(), ". The command boardbench run repeats it.")
                }
                SaveKind::Recording => (Recording::EXTENSION, recording.to_bytes(), ""),
                SaveKind::Animation => ("gif", animate(&recording)?, ""),
                SaveKind::Table(bytes) => ("csv", bytes, ""),
            };
            let stem = stem(&recording.summary().scenario);
            let name = |number| format!("{stem}-take{number}.{extension}").into();
            Ok(format!("Saved {}{hint}", path::absolute(write_numbered(name, &bytes)?)?.display()))
        };
        self.0.push(thread::spawn(|| save().unwrap_or_else(|error| format!("Not saved: {error}"))));
    }

    pub(super) fn is_busy(&self) -> bool {
        !self.0.is_empty()
    }

    pub(super) fn poll(&mut self) -> Option<String> {
        self.0.extract_if(.., |work| work.is_finished()).next()?.join().ok()
    }
}

/// Closing the window does not lose a file that is under way.
impl Drop for Saver {
    fn drop(&mut self) {
        for work in self.0.drain(..) {
            work.join().ok();
        }
    }
}

fn animate(recording: &Recording) -> Result<Vec<u8>> {
    let mut gif = Vec::new();
    Animation::new(recording, Instant::START..Instant::NEVER, None)?.write(
        &mut gif,
        recording,
        || (),
    )?;
    Ok(gif)
}
