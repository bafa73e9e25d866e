//! Tests in real time, on a computer that may be busy.
//!
//! A motor runs on while its host is held up, so after a stall a wrong count proves nothing. The
//! margins stay as they are, and a try that failed is made again only if such a stall was measured.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

const BEAT: Duration = Duration::from_millis(5);
const STALL: Duration = Duration::from_millis(40);
const TRIES: u32 = 5;

/// One try must pass whole.
pub(crate) fn in_real_time(test: impl Fn()) {
    for number in 1..=TRIES {
        let (is_running, heartbeat) = mpsc::channel::<()>();
        let watch = thread::spawn(move || longest_stall(&heartbeat));
        let Err(failure) = panic::catch_unwind(AssertUnwindSafe(&test)) else { return };
        drop(is_running);
        let stall = watch.join().unwrap();
        eprintln!("try {number} failed, and the computer stalled for up to {stall:.0?} in it");
        if stall < STALL || number == TRIES {
            panic::resume_unwind(failure);
        }
    }
}

#[expect(clippy::disallowed_methods, reason = "it measures the computer, and not the product")]
fn longest_stall(heartbeat: &mpsc::Receiver<()>) -> Duration {
    let (mut last, mut longest) = (Instant::now(), Duration::ZERO);
    loop {
        let is_over = heartbeat.recv_timeout(BEAT) != Err(RecvTimeoutError::Timeout);
        let before = std::mem::replace(&mut last, Instant::now());
        longest = longest.max((last - before).saturating_sub(BEAT));
        if is_over {
            return longest;
        }
    }
}
