//! The brick's speaker.

use core::{fmt, time::Duration};

use serde::{Deserialize, Serialize};

/// Something to play in the background.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Sound<'a> {
    System(SystemSound),
    Tone {
        hertz: u16,
        lasts: Duration,
    },
    /// A sound file on the brick, by name.
    File(&'a str),
}

/// The built-in sounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum SystemSound {
    Blip,
    BeepBeep,
    DownwardTones,
    UpwardTones,
    LowBuzz,
    FastUpwardTones,
    ShortBlip,
    Exception,
    LowBuzzShort,
}

impl SystemSound {
    /// Every sound, in the order of their numbers in ROBOTC.
    pub const ALL: [Self; 9] = [
        Self::Blip,
        Self::BeepBeep,
        Self::DownwardTones,
        Self::UpwardTones,
        Self::LowBuzz,
        Self::FastUpwardTones,
        Self::ShortBlip,
        Self::Exception,
        Self::LowBuzzShort,
    ];
}

impl fmt::Display for SystemSound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The state of the speaker's queue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct SoundQueue {
    /// Whether a sound is playing.
    pub playing: bool,
    /// Whether the queue has room for another sound. If not, a new sound is dropped.
    pub has_room: bool,
}

impl fmt::Display for Sound<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::System(sound) => sound.fmt(f),
            Self::Tone { hertz, lasts } => {
                write!(f, "tone {hertz} Hz for {} ms", lasts.as_millis())
            }
            Self::File(name) => write!(f, "file {name}"),
        }
    }
}
