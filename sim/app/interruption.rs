//! Ctrl-C and its like, for a command that has motors to stop or results to save.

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
pub(crate) struct Interruption(pub Arc<AtomicBool>);

impl Interruption {
    pub(crate) fn catch() -> io::Result<Self> {
        let has_come = Arc::new(AtomicBool::new(false));
        flag::register(consts::SIGINT, has_come.clone())?;
        flag::register(consts::SIGTERM, has_come.clone())?;
        Ok(Self(has_come))
    }

    /// Also when the terminal closes. That undoes `nohup`, but leaves no motor running.
    pub(crate) fn catch_with_hang_up() -> io::Result<Self> {
        let interruption = Self::catch()?;
        #[cfg(unix)]
        flag::register(consts::SIGHUP, interruption.0.clone())?;
        Ok(interruption)
    }

    pub(crate) fn has_come(&self) -> bool {
        self.0.load(Relaxed)
    }

    pub(crate) fn flow(&self) -> ControlFlow<()> {
        if self.has_come() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Sleeps until it comes, or until `is_over`, which is told how long it has slept.
    pub(crate) fn wait(&self, is_over: impl Fn(Duration) -> bool) {
        let mut slept = Duration::ZERO;
        while !self.has_come() && !is_over(slept) {
            thread::sleep(LOOK_PERIOD);
            slept += LOOK_PERIOD;
        }
    }
}
