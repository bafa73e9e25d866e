//! A recording's file: a signature, the format's number (32 bits), the body's length (64 bits)
//! and BLAKE3 hash, and the body. The body is postcard: the contents as compressed JSON, and the
//! tape.

use std::{io, path::Path};

use super::{
    Contents, Recording, Stage, Tape,
    tape::{compress, expand},
};
use crate::{limits::RECORDING_BYTES, stored};

const SIGNATURE: &[u8] = b"boardbench recording\0";
/// The newest format that this release reads, and the one that it writes.
const FORMAT: u32 = 1;

/// Why a file is not a recording that can be opened. The message leaves out the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordingError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("this is not a boardbench recording; `run --record DIR` makes those")]
    Foreign,
    #[error(
        "this recording has format {0}, and this release reads format {FORMAT}; get a newer one"
    )]
    Newer(u32),
    #[error("this recording is cut off after {0} bytes")]
    CutOff(usize),
    #[error("this recording is damaged")]
    Damaged,
    #[error("this recording's events are over the limit of {} MiB", RECORDING_BYTES >> 20)]
    TooLarge,
}

impl Recording {
    /// The ending of its files' names.
    pub const EXTENSION: &str = "bbrec";

    /// The content of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let contents = compress(&serde_json::to_vec(&self.contents).expect("it is plain data"));
        let body =
            postcard::to_allocvec(&(contents, self.tape.closed())).expect("it is plain data");
        let length = (body.len() as u64).to_le_bytes();
        [SIGNATURE, &FORMAT.to_le_bytes(), &length, blake3::hash(&body).as_bytes(), &body].concat()
    }

    /// Reads a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, RecordingError> {
        Self::from_bytes(&stored::read_bytes(path.as_ref(), RECORDING_BYTES)?)
    }

    /// Reads the content of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RecordingError> {
        use RecordingError::{CutOff, Damaged, Foreign, Newer, TooLarge};
        let cut_off = || CutOff(bytes.len());
        let not_ours = || if SIGNATURE.starts_with(bytes) { cut_off() } else { Foreign };
        let rest = bytes.strip_prefix(SIGNATURE).ok_or_else(not_ours)?;
        let (format, rest) = rest.split_first_chunk().ok_or_else(cut_off)?;
        match u32::from_le_bytes(*format) {
            FORMAT => {}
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
        let contents: Contents = serde_json::from_slice(&contents).map_err(|_| Damaged)?;
        match &contents.stage {
            Stage::Console(stage) if stage.hardware.check().is_err() => Err(Damaged),
            _ => Ok(Self { contents, tape }),
        }
    }
}
