//! A frame for a frame, repeated until it gets through.

use std::time::Duration;

use boardbench_link::{
    Start,
    frame::{Decoder, Frame, FrameError},
    message::{ToDevice, ToHost},
};
use boardbench_units::Time;

use super::LinkError;
use crate::wall_clock::now;

/// The first wait before a frame is sent again. It doubles up to the second.
const RETRY_TIMES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
/// Damaged answers to one frame that are each asked for again at once.
const QUICK_RETRIES: u32 = 8;
const SETTINGS_PIECE: usize = 400;
/// Frames in a row in which a controller neither waits nor ends.
const RESTLESS_FRAMES_MAX: u32 = 10_000;

pub trait Wire {
    fn send(&mut self, bytes: &[u8]) -> Result<(), LinkError>;

    /// Gives nothing if nothing comes in so long.
    fn receive(&mut self, wait: Duration) -> Result<Vec<u8>, LinkError>;
}

pub struct Peer {
    wire: Box<dyn Wire>,
    timeout: Time,
    settings: String,
    decoder: Decoder,
    number: u8,
    /// The frame that it gets next.
    next: Frame,
    restless_frames: u32,
}

impl Peer {
    pub fn new(wire: Box<dyn Wire>, timeout: Time, settings: String) -> Self {
        let (decoder, next) = Default::default();
        Self { wire, timeout, settings, decoder, number: 0, next, restless_frames: 0 }
    }

    pub fn start(mut self, start: Start) -> Self {
        self.tell(&ToDevice::Start(start));
        self
    }

    /// Adds to the next frame, if there is room.
    pub fn tell(&mut self, message: &ToDevice<'_>) -> bool {
        self.next.push(message)
    }

    /// Sends that frame, and gives the answer.
    pub fn exchange(&mut self) -> Result<Frame, LinkError> {
        let answer = self.deliver()?;
        self.restless_frames += 1;
        for message in answer.messages() {
            match message {
                Ok(ToHost::ReadSettings(offset)) => {
                    let rest = self.settings.as_bytes().get(offset as usize..).unwrap_or_default();
                    _ = self
                        .next
                        .push(&ToDevice::Settings(&rest[..rest.len().min(SETTINGS_PIECE)]));
                }
                Ok(ToHost::Wait | ToHost::Yield | ToHost::Sleep(_)) => self.restless_frames = 0,
                Ok(_) => {}
                Err(bytes) => {
                    let start = &bytes[..bytes.len().min(16)];
                    return Err(LinkError::Unreadable(start.into()));
                }
            }
        }
        if self.restless_frames > RESTLESS_FRAMES_MAX {
            return Err(LinkError::NeverWaits(RESTLESS_FRAMES_MAX));
        }
        Ok(answer)
    }

    fn deliver(&mut self) -> Result<Frame, LinkError> {
        let mut frame = std::mem::take(&mut self.next);
        frame.number = self.number;
        self.number = self.number.wrapping_add(1);
        let deadline = now() + self.timeout.duration();
        let (mut retry, mut pause, mut damaged, mut noise) = (now(), RETRY_TIMES[0], 0, None);
        while now() < deadline {
            if now() >= retry {
                self.wire.send(&frame.encode())?;
                (retry, pause) = (now() + pause, RETRY_TIMES[1].min(2 * pause));
            }
            let heard = self.wire.receive(retry.min(deadline).saturating_duration_since(now()))?;
            let (mut answer, mut is_damaged) = (None, false);
            noise = noise
                .or(heard.iter().any(|&byte| byte != 0).then_some("no whole answer".to_owned()));
            for result in heard.into_iter().filter_map(|byte| self.decoder.push(byte)) {
                match result {
                    Ok(found) => {
                        answer = answer.or(Some(found).filter(|one| one.number == frame.number))
                    }
                    Err(FrameError::Version(theirs)) => {
                        return Err(LinkError::Version(theirs));
                    }
                    Err(error) => (noise, is_damaged) = (Some(error.to_string()), true),
                }
            }
            if let Some(answer) = answer {
                return Ok(answer);
            } else if is_damaged && damaged < QUICK_RETRIES {
                (retry, pause, damaged) = (now(), RETRY_TIMES[0], damaged + 1);
            }
        }
        let timeout = self.timeout;
        Err(noise.map_or(LinkError::Silent(timeout), |noise| LinkError::Garbled { timeout, noise }))
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let mut frame = Frame::default();
        frame.number = self.number;
        if frame.push(&ToDevice::Stop) {
            self.wire.send(&frame.encode()).ok();
        }
    }
}
