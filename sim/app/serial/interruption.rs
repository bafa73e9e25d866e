//! Ctrl-C and its like, for a command that has motors to stop or a recording to save.

use std::{
    io,
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use signal_hook::{consts, flag};

const LOOK_PERIOD: Duration = Duration::from_millis(50);

/// However often it comes, it only asks the command to end: people press Ctrl-C twice just when a
/// machine goes wrong. SIGQUIT is left alone, and still ends the process at once.
pub(super) struct Interruption(pub Arc<AtomicBool>);

impl Interruption {
    pub(super) fn catch() -> io::Result<Self> {
        let has_come = Arc::new(AtomicBool::new(false));
        flag::register(consts::SIGINT, has_come.clone())?;
        flag::register(consts::SIGTERM, has_come.clone())?;
        #[cfg(unix)]
        flag::register(consts::SIGHUP, has_come.clone())?;
        Ok(Self(has_come))
    }

    pub(super) fn has_come(&self) -> bool {
        self.0.load(Relaxed)
    }

    pub(super) fn flow(&self) -> ControlFlow<()> {
        if self.has_come() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Sleeps until it comes, or until `is_over`, which is told how long it has slept.
    pub(super) fn wait(&self, is_over: impl Fn(Duration) -> bool) {
        let mut slept = Duration::ZERO;
        while !self.has_come() && !is_over(slept) {
            thread::sleep(LOOK_PERIOD);
            slept += LOOK_PERIOD;
        }
    }
}
