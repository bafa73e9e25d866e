//! A recording's file: a signature, the format's number (32 bits), the body's length (64 bits)
//! and BLAKE3 hash, and the body. The body is postcard: the contents as compressed JSON, and the
//! tape.

use std::{borrow::Cow, collections::BTreeMap, path::Path, sync::Arc};

use boardbench_config::{Files, ReadError};
use serde::{Deserialize, Serialize};

use super::{Contents, Recording};
use crate::{
    EventKind, RigKind, SourceLine, Tape, Violation,
    limits::RECORDING_BYTES,
    tape::{compress, expand},
};

const SIGNATURE: &[u8] = b"boardbench recording\0";
/// The newest format that this release reads, and the one that it writes. Format 1 has no wiring
/// in its layout, fewer kinds of violation, and no source lines.
const FORMAT: u32 = 2;

/// Why a file is not a recording that can be opened. The message leaves out the file's name.
#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    /// The file could not be read.
    #[error("{0}")]
    Read(#[from] ReadError),
    /// The file does not start with a recording's signature.
    #[error("this is not a boardbench recording; `run --record DIR` makes those")]
    Foreign,
    /// The file has this format, which is newer than this release.
    #[error(
        "this recording has format {0}, and this release reads up to format {FORMAT}; get a newer one"
    )]
    Newer(u32),
    /// The file is truncated after this many bytes.
    #[error("this recording is cut off after {0} bytes")]
    CutOff(usize),
    /// The file's hash does not match, or its content cannot be decoded.
    #[error("this recording is damaged")]
    Damaged,
    /// The unpacked events exceed the size limit.
    #[error("this recording's events are over the limit of {} MiB", RECORDING_BYTES >> 20)]
    TooLarge,
    /// The recording is of a rig that this release does not have.
    #[error("this recording is of a rig that this release does not have; get a newer one")]
    UnknownRig,
}

/// The contents as a file has them. Thousands of events share a source line, which is stored once.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    #[serde(flatten)]
    contents: Cow<'a, Contents>,
    /// Each source line, with the indices of its events.
    #[serde(default)]
    sources: Vec<(SourceLine, Vec<usize>)>,
}

impl<'a> Stored<'a> {
    fn of(contents: &'a Contents) -> Self {
        let mut sources = BTreeMap::<&SourceLine, Vec<_>>::new();
        for (index, event) in contents.events.iter().enumerate() {
            if let Some(line) = &event.source {
                sources.entry(line).or_default().push(index);
            }
        }
        let sources = sources.into_iter().map(|(line, events)| (line.clone(), events));
        Self { contents: Cow::Borrowed(contents), sources: sources.collect() }
    }

    fn into_contents(self) -> Contents {
        let mut contents = self.contents.into_owned();
        for (line, indices) in self.sources {
            let line = Arc::new(line);
            for index in indices {
                if let Some(event) = contents.events.get_mut(index) {
                    event.source = Some(line.clone());
                }
            }
        }
        if contents.violations.is_empty() {
            let mut turn = 0;
            for event in &contents.events {
                match &event.kind {
                    EventKind::TurnBegan { turn: began } => turn = *began,
                    EventKind::Violation { kind, message } => {
                        let violation = Violation::new(*kind, turn, event.time, message.clone());
                        contents.violations.push(violation);
                    }
                    _ => {}
                }
            }
        }
        contents
    }
}

impl Recording {
    /// The file name extension of a recording.
    pub const EXTENSION: &str = "bbrec";

    /// Encodes the recording as the bytes of a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let stored = Stored::of(&self.contents);
        let contents = compress(&serde_json::to_vec(&stored).expect("it is plain data"));
        let body =
            postcard::to_allocvec(&(contents, self.tape.closed())).expect("it is plain data");
        let length = (body.len() as u64).to_le_bytes();
        [SIGNATURE, &FORMAT.to_le_bytes(), &length, blake3::hash(&body).as_bytes(), &body].concat()
    }

    /// Opens a recording, which must be of one of these rigs.
    pub fn open(path: impl AsRef<Path>, rigs: &[RigKind]) -> Result<Self, RecordingError> {
        Self::from_bytes(&Files::Disk.read(path.as_ref(), RECORDING_BYTES)?, rigs)
    }

    /// Decodes a recording from the bytes of a file.
    pub fn from_bytes(bytes: &[u8], rigs: &[RigKind]) -> Result<Self, RecordingError> {
        use RecordingError::{CutOff, Damaged, Foreign, Newer, TooLarge};
        let cut_off = || CutOff(bytes.len());
        let not_ours = || if SIGNATURE.starts_with(bytes) { cut_off() } else { Foreign };
        let rest = bytes.strip_prefix(SIGNATURE).ok_or_else(not_ours)?;
        let (format, rest) = rest.split_first_chunk().ok_or_else(cut_off)?;
        match u32::from_le_bytes(*format) {
            1..=FORMAT => {}
            0 => return Err(Damaged),
            newer => return Err(Newer(newer)),
        }
        let (length, rest) = rest.split_first_chunk().ok_or_else(cut_off)?;
        let (hash, body) = rest.split_first_chunk::<32>().ok_or_else(cut_off)?;
        if (body.len() as u64) < u64::from_le_bytes(*length) {
            return Err(cut_off());
        } else if body.len() as u64 != u64::from_le_bytes(*length) || blake3::hash(body) != *hash {
            return Err(Damaged);
        }
        let (contents, tape): (Vec<u8>, Tape) = postcard::from_bytes(body).map_err(|_| Damaged)?;
        let contents = expand(&contents, RECORDING_BYTES + 1).ok_or(Damaged)?;
        if contents.len() as u64 > RECORDING_BYTES {
            return Err(TooLarge);
        }
        let stored: Stored<'_> = serde_json::from_slice(&contents).map_err(|_| Damaged)?;
        let contents = stored.into_contents();
        let read = |rig: &RigKind| contents.layout.get(rig.name()).map(rig.read_layout);
        let layout =
            rigs.iter().find_map(read).ok_or(RecordingError::UnknownRig)?.ok_or(Damaged)?;
        Ok(Self { contents, layout: layout.into(), tape })
    }
}
