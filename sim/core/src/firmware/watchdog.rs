//! Failing a run whose Rust firmware loops without awaiting anything.
//!
//! Nothing can interrupt such a loop, so the run has a thread of its own, which is abandoned. Runs
//! are deterministic, so the seed is then run again, and the firmware is stopped just before the
//! poll that never returned.

use std::{
    cell::RefCell,
    future::poll_fn,
    panic::resume_unwind,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    task::Poll,
    thread::{self, JoinHandle},
    time::Duration,
};

use super::{Firmware, FirmwareError};

/// The timeout is counted in this many waits, so that a pause in a debugger uses up only one.
const WAITS: u32 = 50;
/// The stack of a run's thread, which is that of a main thread on Linux.
const STACK_BYTES: usize = 8 << 20;

#[derive(Debug, Clone, Copy, thiserror::Error)]
enum Hang {
    #[error(
        "it ran for {0:?} of real time without awaiting anything; look for a loop with no `await`, or allow more with `with_firmware_timeout`"
    )]
    Here(Duration),
    #[error("it was not started, because it is still in a loop with no `await` on another seed")]
    Elsewhere,
}

/// How far one run's firmware has come.
#[derive(Default)]
struct Progress {
    polls: AtomicU64,
    is_in_poll: AtomicBool,
    /// The poll in place of which the firmware fails.
    stop: Option<(u64, Hang)>,
}

thread_local! {
    static PROGRESS: RefCell<Option<Arc<Progress>>> = const { RefCell::new(None) };
}

/// Lets the [`Watchdog`] that started this thread, if one did, follow the firmware.
pub(super) fn watched(mut firmware: Firmware) -> Firmware {
    let Some(progress) = PROGRESS.with_borrow(Clone::clone) else { return firmware };
    Box::pin(poll_fn(move |context| {
        let poll = progress.polls.load(Relaxed) + 1;
        if let Some((_, hang)) = progress.stop.filter(|&(stop, _)| stop == poll) {
            return Poll::Ready(Err(FirmwareError::stopped(hang)));
        }
        progress.polls.store(poll, Relaxed);
        progress.is_in_poll.store(true, Relaxed);
        let result = firmware.as_mut().poll(context);
        progress.is_in_poll.store(false, Relaxed);
        result
    }))
}

/// Watches over the runs of one firmware. Its clones know of each other's hangs.
#[derive(Debug, Clone)]
pub struct Watchdog {
    timeout: Duration,
    abandoned: Arc<Mutex<Vec<JoinHandle<()>>>>,
}

impl Watchdog {
    /// Creates one that lets firmware compute for this much real time at a stretch.
    pub fn new(timeout: Duration) -> Self {
        Self { timeout, abandoned: Arc::default() }
    }

    /// How long firmware may compute.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Returns the result of `run`, which starts firmware from a [`Factory`](super::Factory). If
    /// that hangs, `run` is called again, and the firmware fails at that point.
    pub fn run<T: Send + 'static>(&self, run: impl Fn() -> T + Send + Sync + 'static) -> T {
        let abandoned = || self.abandoned.lock().unwrap_or_else(PoisonError::into_inner);
        // Each abandoned thread keeps a core busy, so many seeds must not leave one each.
        let is_looping = abandoned().iter().any(|thread| !thread.is_finished());
        let (run, mut stop) = (Arc::new(run), is_looping.then_some((1, Hang::Elsewhere)));
        loop {
            let progress = Arc::new(Progress { stop, ..Progress::default() });
            let (sender, result) = mpsc::channel();
            let (run, shared) = (run.clone(), progress.clone());
            let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
                PROGRESS.set(Some(shared));
                // Nobody listens to a run that was abandoned.
                sender.send(run()).ok();
            });
            let thread = thread.expect("the system can start a thread");
            match self.wait(&result, &progress) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Disconnected) => {
                    resume_unwind(thread.join().expect_err("only a panic sends no result"))
                }
                Err(RecvTimeoutError::Timeout) => abandoned().push(thread),
            }
            stop = Some((progress.polls.load(Relaxed), Hang::Here(self.timeout)));
        }
    }

    /// Waits for the result, or until the firmware has been in one poll for the whole timeout.
    fn wait<T>(
        &self,
        result: &mpsc::Receiver<T>,
        progress: &Progress,
    ) -> Result<T, RecvTimeoutError> {
        let (mut polls, mut waits) = (0, 0);
        loop {
            match result.recv_timeout(self.timeout / WAITS) {
                Err(RecvTimeoutError::Timeout) if waits < WAITS => {}
                other => return other,
            }
            let before = std::mem::replace(&mut polls, progress.polls.load(Relaxed));
            waits =
                if polls == before && progress.is_in_poll.load(Relaxed) { waits + 1 } else { 0 };
        }
    }
}
