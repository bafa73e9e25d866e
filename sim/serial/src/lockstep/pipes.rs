//! A controller that is a process, on its standard input and output.

use std::{
    io::{self, Read, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use super::{LinkError, Wire};
use crate::{ProcessGroup, wall_clock::now};

/// How long one that is on its way out is waited for.
const EXIT_TIME: Duration = Duration::from_secs(1);

/// Its standard error is ours, for its debugging. Dropping this ends it, and all that it started.
pub struct Pipes {
    child: Child,
    output: Receiver<Vec<u8>>,
    _group: ProcessGroup,
}

impl Pipes {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let group = ProcessGroup::new()?;
        let mut child = group.spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
        // A write to a controller that does not read must not block.
        #[cfg(unix)]
        rustix::io::ioctl_fionbio(child.stdin.as_ref().expect("it is piped"), true)?;
        let mut stdout = child.stdout.take().expect("it is piped");
        let (heard, output) = mpsc::sync_channel(16);
        let pipes = Self { child, output, _group: group };
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; 1024];
            while let Ok(count @ 1..) = stdout.read(&mut chunk)
                && heard.send(chunk[..count].to_vec()).is_ok()
            {}
        })?;
        Ok(pipes)
    }

    fn await_exit(&mut self) -> Option<ExitStatus> {
        self.child.stdin = None;
        let deadline = now() + EXIT_TIME;
        loop {
            match self.child.try_wait() {
                Ok(None) if now() < deadline => thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Wire for Pipes {
    /// A closed input shows as the end of its output, which may hold a last frame.
    fn send(&mut self, bytes: &[u8]) -> Result<(), LinkError> {
        match self.child.stdin.as_mut().map(|input| input.write_all(bytes)) {
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {
                Err(LinkError::InputFull)
            }
            _ => Ok(()),
        }
    }

    fn receive(&mut self, wait: Duration) -> Result<Vec<u8>, LinkError> {
        match self.output.recv_timeout(wait) {
            Err(RecvTimeoutError::Disconnected) => {
                Err(self.await_exit().map_or(LinkError::OutputClosed, LinkError::Exited))
            }
            heard => Ok(heard.unwrap_or_default()),
        }
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        if self.await_exit().is_none() {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
