//! A process group, so that a wrapper script's children are stopped with it.

use std::{
    io,
    process::{Child, Command},
};

#[cfg(unix)]
use std::{os::unix::process::CommandExt, process::Stdio};

/// Ctrl-C does not reach another group, and a library may not take over the signal. So the group's
/// leader is a guard, which kills it when the pipe from this process closes, however that happens.
#[cfg(unix)]
#[derive(Debug)]
pub struct ProcessGroup {
    guard: Child,
}

#[cfg(unix)]
impl ProcessGroup {
    /// An empty one. Dropping it kills all that is in it.
    pub fn new() -> io::Result<Self> {
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]).process_group(0);
        guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { guard: guard.spawn()? })
    }

    /// Starts a process in it.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(self.guard.id().cast_signed()).spawn()
    }

    /// Until the guard is reaped, its number can be no other group's.
    /// Kills everything in the group.
    pub fn kill(&self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(&self.guard), Signal::KILL);
    }
}

#[cfg(unix)]
impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
        let _ = self.guard.wait();
    }
}

/// Elsewhere only the process itself is killed, and Ctrl-C reaches it through the console.
#[cfg(not(unix))]
#[derive(Debug)]
pub struct ProcessGroup;

#[cfg(not(unix))]
impl ProcessGroup {
    /// An empty one.
    pub fn new() -> io::Result<Self> {
        Ok(Self)
    }

    /// Starts a process in it.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    /// Kills everything in the group.
    pub fn kill(&self) {}
}
