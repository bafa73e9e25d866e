//! Catches Ctrl-C and similar signals, for a command that has motors to stop or results to save.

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

const POLL_PERIOD: Duration = Duration::from_millis(50);

/// A flag that a signal sets. A repeated signal still only asks the command to end, because people
/// press Ctrl-C twice just when a machine goes wrong. SIGQUIT is not caught, and still ends the
/// process at once.
pub(crate) struct Interruption(pub Arc<AtomicBool>);

impl Interruption {
    pub(crate) fn catch() -> io::Result<Self> {
        let is_requested = Arc::new(AtomicBool::new(false));
        flag::register(consts::SIGINT, is_requested.clone())?;
        flag::register(consts::SIGTERM, is_requested.clone())?;
        Ok(Self(is_requested))
    }

    /// Also catches SIGHUP, for when the terminal closes. That defeats `nohup`, but leaves no motor
    /// running.
    pub(crate) fn catch_with_hang_up() -> io::Result<Self> {
        let interruption = Self::catch()?;
        #[cfg(unix)]
        flag::register(consts::SIGHUP, interruption.0.clone())?;
        Ok(interruption)
    }

    pub(crate) fn is_requested(&self) -> bool {
        self.0.load(Relaxed)
    }

    pub(crate) fn flow(&self) -> ControlFlow<()> {
        if self.is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Sleeps until a signal arrives, or until `is_over` returns true for the time slept so far.
    pub(crate) fn wait(&self, is_over: impl Fn(Duration) -> bool) {
        let mut slept = Duration::ZERO;
        while !self.is_requested() && !is_over(slept) {
            thread::sleep(POLL_PERIOD);
            slept += POLL_PERIOD;
        }
    }
}
