//! A manager's lines, which may arrive while the engine thinks.

use std::{
    cell::RefCell,
    collections::VecDeque,
    io::{self, BufReader, Read},
    sync::mpsc::{self, Receiver, TryRecvError},
    thread,
};

use super::wire;

const UNREAD_LINES_MAX: usize = 256;

pub(super) struct Inbox {
    arriving: Receiver<io::Result<String>>,
    peeked: RefCell<VecDeque<io::Result<String>>>,
}

/// A reason to cut a search short.
pub(super) enum Interruption {
    Stop,
    End,
}

impl Inbox {
    pub(super) fn new(input: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, arriving) = mpsc::sync_channel(UNREAD_LINES_MAX);
        thread::Builder::new().spawn(move || {
            wire::lines(BufReader::new(input)).try_for_each(|line| sender.send(line))
        })?;
        Ok(Self { arriving, peeked: RefCell::default() })
    }

    /// Waits for the next line. Returns `None` at the end of the input.
    pub(super) fn next(&self) -> io::Result<Option<String>> {
        self.peeked.borrow_mut().pop_front().or_else(|| self.arriving.recv().ok()).transpose()
    }

    /// Peeks at the next command other than `INFO`, without blocking.
    pub(super) fn interruption(&self) -> Option<Interruption> {
        let mut peeked = self.peeked.borrow_mut();
        for index in 0..UNREAD_LINES_MAX {
            if index == peeked.len() {
                match self.arriving.try_recv() {
                    Ok(line) => peeked.push_back(line),
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => return Some(Interruption::End),
                }
            }
            match &*peeked[index].as_ref().map_or("END".into(), |line| wire::keyword(line).0) {
                "INFO" => {}
                "YXSTOP" | "STOP" => return Some(Interruption::Stop),
                "END" => return Some(Interruption::End),
                _ => break,
            }
        }
        None
    }
}
