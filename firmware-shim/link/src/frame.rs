//! Lockstep frames: a version, a number, messages and a CRC-32, in COBS between two zero bytes.
//!
//! This module is for the simulator, and may change in any release.

use serde::{Deserialize, Serialize};

/// The version of the frame format and of the messages in it.
pub const VERSION: u8 = 1;
/// The maximum size of a frame's messages, in bytes.
pub const BODY_MAX: usize = 500;
const PLAIN_MAX: usize = 2 + BODY_MAX + 4;
const WIRE_MAX: usize = cobs::max_encoding_length(PLAIN_MAX) + 2;
static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);

/// Why some bytes are not a valid frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum FrameError {
    /// The bytes do not decode, or their checksum is wrong.
    #[error("bytes that are no frame, or fail their checksum")]
    Corrupt,
    /// The frame is longer than the limit.
    #[error("a frame of more than {BODY_MAX} bytes")]
    Oversized,
    /// The other end speaks this version of the format.
    #[error("frames of version {0}, and this is version {VERSION}")]
    Version(u8),
}

/// Messages that are sent together.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Frame {
    /// An answer has the number of the frame that it answers.
    pub number: u8,
    body: heapless::Vec<u8, BODY_MAX>,
}

impl Frame {
    /// Adds a message, if there is room.
    #[must_use]
    pub fn push(&mut self, message: &impl Serialize) -> bool {
        let length = self.body.len();
        self.body.resize_default(BODY_MAX).expect("that is its capacity");
        let added = postcard::to_slice(message, &mut self.body[length..]).map(|bytes| bytes.len());
        self.body.truncate(length + added.as_ref().unwrap_or(&0));
        added.is_ok()
    }

    /// The frame's messages. The first one that cannot be decoded yields its bytes as an error, and
    /// ends the iteration.
    pub fn messages<'a, T: Deserialize<'a>>(&'a self) -> impl Iterator<Item = Result<T, &'a [u8]>> {
        let mut rest = self.body.as_slice();
        core::iter::from_fn(move || {
            let bytes = Some(core::mem::take(&mut rest)).filter(|bytes| !bytes.is_empty())?;
            let taken = postcard::take_from_bytes(bytes).map_err(|_| bytes);
            Some(taken.map(|(message, after)| {
                rest = after;
                message
            }))
        })
    }

    /// Encodes the frame for the wire. The leading zero terminates any noise that came before.
    pub fn encode(&self) -> heapless::Vec<u8, WIRE_MAX> {
        let mut plain = heapless::Vec::<u8, PLAIN_MAX>::from_array([VERSION, self.number]);
        plain.extend(self.body.iter().copied());
        plain.extend(CRC.checksum(&plain).to_le_bytes());
        let mut wire = heapless::Vec::from_array([0; WIRE_MAX]);
        let length = cobs::encode(&plain, &mut wire[1..]);
        wire.truncate(length + 2);
        wire[length + 1] = 0;
        wire
    }

    fn decode(wire: &mut [u8]) -> Result<Self, FrameError> {
        let length = cobs::decode_in_place(wire).map_err(|_| FrameError::Corrupt)?;
        let checked = wire[..length].split_last_chunk();
        match checked.filter(|(plain, sum)| CRC.checksum(plain).to_le_bytes() == **sum) {
            Some(([VERSION, number, body @ ..], _)) => {
                let body = heapless::Vec::from_slice(body).map_err(|_| FrameError::Oversized)?;
                Ok(Self { number: *number, body })
            }
            Some(([version, _, ..], _)) => Err(FrameError::Version(*version)),
            _ => Err(FrameError::Corrupt),
        }
    }
}

/// Finds frames in a byte stream, however the stream is split into reads.
#[derive(Debug, Default)]
pub struct Decoder {
    wire: heapless::Vec<u8, WIRE_MAX>,
    is_skipping: bool,
}

impl Decoder {
    /// Takes the next byte. Returns a result at the end of each frame, or as soon as a frame is too
    /// long.
    pub fn push(&mut self, byte: u8) -> Option<Result<Frame, FrameError>> {
        if byte != 0 {
            let is_full = self.wire.push(byte).is_err();
            let just_overflowed = is_full && !core::mem::replace(&mut self.is_skipping, true);
            return just_overflowed.then_some(Err(FrameError::Oversized));
        }
        let is_complete = !core::mem::take(&mut self.is_skipping) && !self.wire.is_empty();
        let frame = is_complete.then(|| Frame::decode(&mut self.wire));
        self.wire.clear();
        frame
    }
}
