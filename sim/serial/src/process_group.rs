//! A process group, so that a wrapper script's children are stopped with it.

use std::{
    io,
    process::{Child, Command},
};

#[cfg(unix)]
use std::{os::unix::process::CommandExt, process::Stdio};

/// A group of child processes that are killed together. Ctrl-C does not reach another group, and a
/// library may not take over the signal. So the group's leader is a guard process, which kills the
/// group when the pipe from this process closes for any reason.
#[cfg(unix)]
#[derive(Debug)]
pub struct ProcessGroup {
    guard: Child,
}

#[cfg(unix)]
impl ProcessGroup {
    /// Creates an empty group. Dropping it kills every process in it.
    pub fn new() -> io::Result<Self> {
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]).process_group(0);
        guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { guard: guard.spawn()? })
    }

    /// Starts a process in the group.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(self.guard.id().cast_signed()).spawn()
    }

    /// Kills every process in the group. No other group can have its id until the guard is reaped.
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

/// A stand-in for systems other than Unix. Only the child itself is killed, and Ctrl-C reaches it
/// through the console.
#[cfg(not(unix))]
#[derive(Debug)]
pub struct ProcessGroup;

#[cfg(not(unix))]
impl ProcessGroup {
    /// Creates an empty group.
    pub fn new() -> io::Result<Self> {
        Ok(Self)
    }

    /// Starts a process in the group.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    /// Does nothing, since this system has no process groups.
    pub fn kill(&self) {}
}
