//! Sends requests to a brick one at a time, matches its replies, and resynchronises after noise.

use std::{
    cell::{OnceCell, RefCell},
    collections::VecDeque,
    rc::Rc,
    task::Waker,
    time::Duration,
};

use boardbench_hal::Instant;
use boardbench_nxt_protocol::{Deframer, REPLY_TIME, framed, kind, opcode};

const GIVE_UP_TIME: Duration = Duration::from_secs(3);

/// Why a program on a host has lost its brick.
#[derive(Debug, thiserror::Error)]
pub enum LineError {
    /// The device cannot be reached over a serial line.
    #[error("this brick has no serial line")]
    NoLine,
    /// Nothing came back, despite retries.
    #[error("the brick has given no answer for {} s", GIVE_UP_TIME.as_secs())]
    Silent,
    /// Only invalid replies came back, despite retries.
    #[error("the brick has given a garbled answer for {} s", GIVE_UP_TIME.as_secs())]
    Garbled,
    /// The serial port failed.
    #[error(transparent)]
    Port(Box<dyn std::error::Error + Send + Sync>),
}

/// A request that expects a reply.
#[derive(Default)]
pub(super) struct Query {
    pub telegram: Vec<u8>,
    /// The length of a successful reply. The protocol has no checksum, so only the length can show
    /// corruption.
    pub reply_length: usize,
    /// The reply, from its status byte on.
    pub reply: OnceCell<Vec<u8>>,
    pub waker: RefCell<Option<Waker>>,
}

#[derive(Default)]
pub(super) struct Line {
    unsent: Vec<u8>,
    queries: VecDeque<Rc<Query>>,
    waiting: Option<Waiting>,
    deframer: Deframer,
}

struct Waiting {
    since: Instant,
    /// When the request is next retried.
    retry: Instant,
    /// Whether replies are discarded until the one to a keep-alive, since a late reply could be
    /// mistaken for a new one.
    is_resyncing: bool,
    has_heard_noise: bool,
}

impl Line {
    pub(super) fn send(&mut self, telegram: &[u8]) {
        self.unsent.extend(framed(telegram));
    }

    pub(super) fn query(&mut self, query: Rc<Query>) {
        self.queries.push_back(query);
    }

    pub(super) fn has_query(&self, telegram: &[u8]) -> bool {
        self.queries.iter().any(|query| query.telegram == telegram)
    }

    /// Returns the bytes to send now, and the query if they include one.
    pub(super) fn outgoing(
        &mut self,
        now: Instant,
    ) -> Result<(Vec<u8>, Option<Rc<Query>>), LineError> {
        let retry = now + REPLY_TIME;
        let mut sent = None;
        match &mut self.waiting {
            Some(waiting) if now - waiting.since >= GIVE_UP_TIME => {
                return Err(if waiting.has_heard_noise {
                    LineError::Garbled
                } else {
                    LineError::Silent
                });
            }
            Some(waiting) if now >= waiting.retry => {
                (waiting.retry, waiting.is_resyncing) = (retry, true);
                self.deframer = Deframer::default();
                return Ok((framed(&[kind::DIRECT, opcode::KEEP_ALIVE]).collect(), None));
            }
            // Commands are held back, so that the brick gets its pause.
            Some(waiting) if waiting.is_resyncing => return Ok((Vec::new(), None)),
            Some(_) => {}
            None => sent = self.queries.front().cloned(),
        }
        if let Some(query) = &sent {
            self.send(&query.telegram);
            self.waiting =
                Some(Waiting { since: now, retry, is_resyncing: false, has_heard_noise: false });
        }
        Ok((std::mem::take(&mut self.unsent), sent))
    }

    /// Returns the query that these bytes answer, and whether it was answered at the first try.
    pub(super) fn receive(&mut self, now: Instant, bytes: &[u8]) -> Option<(Rc<Query>, bool)> {
        let mut answered = None;
        for &byte in bytes {
            if let Some(telegram) = self.deframer.push(byte) {
                answered = answered.or(self.match_reply(now, &telegram.unwrap_or_default()));
            }
        }
        answered
    }

    fn match_reply(&mut self, now: Instant, reply: &[u8]) -> Option<(Rc<Query>, bool)> {
        let (waiting, query) = (self.waiting.as_mut()?, self.queries.front()?.clone());
        match *reply {
            [kind::REPLY, opcode::KEEP_ALIVE, ..] if std::mem::take(&mut waiting.is_resyncing) => {
                waiting.retry = now + REPLY_TIME;
                self.send(&query.telegram);
            }
            [kind::REPLY, opcode::KEEP_ALIVE, ..] => {}
            [kind::REPLY, opcode, ref rest @ ..]
                if !waiting.is_resyncing
                    && opcode == query.telegram[1]
                    && (reply.len() == query.reply_length || rest.first() > Some(&0)) =>
            {
                let is_first_try = waiting.retry == waiting.since + REPLY_TIME;
                query.reply.get_or_init(|| rest.into());
                if let Some(waker) = query.waker.take() {
                    waker.wake();
                }
                self.waiting = None;
                return Some((self.queries.pop_front()?, is_first_try));
            }
            _ => waiting.has_heard_noise = true,
        }
        None
    }
}
