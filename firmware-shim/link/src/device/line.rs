//! Answers each of the simulator's frames. A repeated frame gets the same answer again.

use core::ops::Range;

use embedded_io::{Read, Write};

use crate::{
    Start,
    frame::{Decoder, Frame, FrameError},
    message::{ToDevice, ToHost},
};

/// Why the line can deliver no more runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LineError<E> {
    /// A read gave no bytes, as a pipe does once the simulator has ended.
    #[error("the simulator has closed the line")]
    Closed,
    /// The serial port's own error.
    #[error("{0}")]
    Serial(E),
}

enum State<E> {
    Idle,
    Starting(Start),
    Running,
    Broken(LineError<E>),
}

pub(super) struct Line<S: Read + Write> {
    serial: S,
    decoder: Decoder,
    chunk: [u8; 64],
    unread: Range<usize>,
    state: State<S::Error>,
    /// The answer that is being assembled.
    next: Frame,
    /// The previous answer, kept in case it must be sent again.
    last: Frame,
}

impl<S: Read + Write> Line<S> {
    pub(super) fn new(serial: S) -> Self {
        Self {
            serial,
            decoder: Decoder::default(),
            chunk: [0; 64],
            unread: 0..0,
            state: State::Idle,
            next: Frame::default(),
            last: Frame::default(),
        }
    }

    pub(super) fn await_start(&mut self) -> Result<Start, LineError<S::Error>> {
        loop {
            match core::mem::replace(&mut self.state, State::Running) {
                State::Starting(start) => return Ok(start),
                State::Broken(error) => return Err(error),
                State::Idle | State::Running => drop(self.receive()?),
            }
        }
    }

    /// Adds a message to the answer. Returns false if it is too large for any frame.
    pub(super) fn queue(&mut self, message: &ToHost<'_>) -> bool {
        self.next.push(message) || {
            self.exchange();
            self.next.push(message)
        }
    }

    /// Sends the answer with this last message, and returns the simulator's next frame, or `None`
    /// once the run is over.
    pub(super) fn request_frame(&mut self, message: &ToHost<'_>) -> Option<Frame> {
        self.queue(message);
        self.exchange()
    }

    fn exchange(&mut self) -> Option<Frame> {
        let answer = core::mem::take(&mut self.next);
        self.next.number = answer.number;
        if !matches!(self.state, State::Running) {
            return None;
        }
        self.last = answer;
        match self.send_last().and_then(|()| self.receive()) {
            Ok(frame) => matches!(self.state, State::Running).then_some(frame),
            Err(error) => {
                self.state = State::Broken(error);
                None
            }
        }
    }

    fn send_last(&mut self) -> Result<(), LineError<S::Error>> {
        let sent = self.serial.write_all(&self.last.encode()).and_then(|()| self.serial.flush());
        sent.map_err(LineError::Serial)
    }

    /// Returns the next frame that is not a repeat.
    fn receive(&mut self) -> Result<Frame, LineError<S::Error>> {
        loop {
            let frame = match self.read_frame()? {
                Ok(frame) => frame,
                // Any frame will do as a reply: it shows the simulator that the versions differ.
                Err(FrameError::Version(_)) => {
                    self.send_last()?;
                    continue;
                }
                Err(_) => continue,
            };
            match frame.messages().next() {
                Some(Ok(ToDevice::Start(start))) => self.state = State::Starting(start),
                Some(Ok(ToDevice::Stop)) => self.state = State::Idle,
                _ if frame.number == self.last.number => {
                    self.send_last()?;
                    continue;
                }
                _ => {}
            }
            self.next = Frame::default();
            self.next.number = frame.number;
            return Ok(frame);
        }
    }

    fn read_frame(&mut self) -> Result<Result<Frame, FrameError>, LineError<S::Error>> {
        loop {
            if let Some(frame) = self.unread.find_map(|at| self.decoder.push(self.chunk[at])) {
                return Ok(frame);
            }
            self.unread = match self.serial.read(&mut self.chunk).map_err(LineError::Serial)? {
                0 => return Err(LineError::Closed),
                count => 0..count,
            };
        }
    }
}
