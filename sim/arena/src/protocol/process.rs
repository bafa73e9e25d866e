//! An engine's process. Whatever it does, no call here blocks for long and memory stays bounded.

use std::{
    fmt,
    io::{self, BufReader, Read, Write},
    path::PathBuf,
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

use super::{Misconduct, wire};
use boardbench_serial::{ProcessGroup, wall_clock::now};

/// How long to wait for a process to exit.
const EXIT_TIME: Duration = Duration::from_secs(1);
const UNREAD_LINES_MAX: usize = 64;
const STDERR_BYTES_KEPT: usize = 400;

/// A program and its arguments. It never goes through a shell.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EngineCommand {
    program: PathBuf,
    args: Vec<String>,
    folder: Option<PathBuf>,
}

impl EngineCommand {
    /// Creates a command. A `program` with no folder in its name is looked for on the `PATH`.
    pub fn new(program: PathBuf, args: Vec<String>) -> Self {
        Self { program, args, folder: None }
    }

    /// Sets the engine's working folder.
    #[must_use]
    pub fn in_folder(self, folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..self }
    }
}

impl fmt::Display for EngineCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.program.display())?;
        self.args.iter().try_for_each(|arg| write!(f, " {arg}"))
    }
}

/// A running engine. Dropping this kills the engine and every process that it started.
#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    group: ProcessGroup,
    input: Option<Sender<String>>,
    output: Receiver<String>,
    stderr: Receiver<String>,
}

impl Process {
    pub(super) fn start(engine: &EngineCommand) -> io::Result<Self> {
        let group = ProcessGroup::new()?;
        let mut command = Command::new(&engine.program);
        command.args(&engine.args);
        if let Some(folder) = &engine.folder {
            command.current_dir(folder);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = group.spawn(&mut command)?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(errors)) = pipes else {
            unreachable!("all three are piped")
        };
        let (input, unsent) = mpsc::channel::<String>();
        let (output_sender, output) = mpsc::sync_channel(UNREAD_LINES_MAX);
        let (stderr_sender, stderr) = mpsc::channel();
        let process = Self { child, group, input: Some(input), output, stderr };

        thread::Builder::new()
            .spawn(move || unsent.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            // Log lines are dropped here, so that an engine that logs on its opponent's time never
            // blocks.
            let is_log = |line: &String| matches!(&*wire::keyword(line).0, "MESSAGE" | "DEBUG");
            let lines = wire::lines(BufReader::new(stdout)).map_while(Result::ok);
            lines.filter(|line| !is_log(line)).try_for_each(|line| output_sender.send(line))
        })?;
        thread::Builder::new().spawn(move || stderr_sender.send(tail(errors)))?;
        Ok(process)
    }

    /// Sends a line. A failure to send shows up later as a missing answer.
    pub(super) fn send(&self, line: &str) {
        // A shell script's `read` would keep a CR, and only Windows engines may expect one.
        let ending = if cfg!(windows) { "\r\n" } else { "\n" };
        if let Some(input) = &self.input {
            let _ = input.send(format!("{line}{ending}"));
        }
    }

    /// Returns the next line, or `None` once `deadline` has passed.
    pub(super) fn receive(&mut self, deadline: Instant) -> Result<Option<String>, Misconduct> {
        let left = deadline.checked_duration_since(now()).ok_or(RecvTimeoutError::Timeout);
        let status = match left.and_then(|left| self.output.recv_timeout(left)) {
            Ok(line) => return Ok(Some(line)),
            Err(RecvTimeoutError::Disconnected) => self.await_exit(),
            // A child of its own may be holding its output open.
            Err(RecvTimeoutError::Timeout) => match self.child.try_wait() {
                Ok(Some(status)) if !status.success() => Some(status),
                _ => return Ok(None),
            },
        };
        self.group.kill();
        let stderr = self.stderr.recv_timeout(EXIT_TIME).unwrap_or_default();
        Err(Misconduct::Crashed { status, stderr })
    }

    /// Sends `END`, and gives the engine a short time to exit before it is killed.
    pub(super) fn end(mut self) {
        self.send("END");
        self.input = None;
        self.await_exit();
    }

    fn await_exit(&mut self) -> Option<ExitStatus> {
        let deadline = now() + EXIT_TIME;
        loop {
            match self.child.try_wait() {
                Ok(None) if now() < deadline => thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.kill();
        // It may have left the group.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn tail(mut stream: impl Read) -> String {
    let (mut kept, mut chunk) = (Vec::new(), [0; 4096]);
    while let Ok(count @ 1..) = stream.read(&mut chunk) {
        kept.extend(&chunk[..count]);
        kept.drain(..kept.len().saturating_sub(STDERR_BYTES_KEPT));
    }
    String::from_utf8_lossy(&kept).trim().to_owned()
}
