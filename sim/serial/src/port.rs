//! A serial port, or a pseudo-terminal that stands in for one.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use serialport::{ClearBuffer, SerialPort};

use crate::wall_clock;

/// How long a link has to come up. Some systems wait for that as they open the port, and for ever
/// if the brick is switched off. Linux opens the port at once, and connects afterwards.
pub(super) const OPEN_TIME: Duration = Duration::from_secs(15);
const WRITE_TIME: Duration = Duration::from_secs(1);

/// Why a serial line, or the brick on it, cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum PortError {
    /// This path is a regular file.
    #[error("cannot open {0}: it is a file, and no serial port")]
    NotAPort(String),
    /// The port could not be opened.
    #[error("cannot open {name}: {cause}")]
    Open {
        /// The port's name.
        name: String,
        /// The error from opening it.
        cause: serialport::Error,
    },
    /// Opening this port took too long.
    #[error("cannot open {0}: it has not answered in {secs} s", secs = OPEN_TIME.as_secs())]
    OpenTimeout(String),
    /// A pseudo-terminal or its link could not be created.
    #[error("cannot make {name}: {cause}")]
    MakePty {
        /// The path of the link.
        name: String,
        /// The operating system's error.
        cause: io::Error,
    },
    /// This operating system has no pseudo-terminals.
    #[error("this system has no pseudo-terminals; use one of a pair of virtual COM ports")]
    NoPty,
    /// The other end of this port closed the connection.
    #[error("the line {0} is lost: the other end has hung up")]
    HungUp(String),
    /// A read or a write failed.
    #[error("the line {name} is lost: {cause}")]
    Lost {
        /// The port's name.
        name: String,
        /// The operating system's error.
        cause: io::Error,
    },
}

/// An open serial line. Its errors name it.
pub struct Port {
    name: String,
    serial: Box<dyn SerialPort>,
    /// The time at which the attempt to open it began.
    opened: Instant,
    /// For a pseudo-terminal of ours: the link to it, and its other end, which is held open so that
    /// clients can come and go.
    own: Option<(PathBuf, Box<dyn SerialPort>)>,
}

impl Port {
    /// Opens a device, such as `/dev/rfcomm0` or `COM5`. Bluetooth ignores the baud rate.
    pub fn open(name: &str, baud: u32) -> Result<Self, PortError> {
        let device = fs::canonicalize(name).unwrap_or_default();
        if cfg!(unix) && device.is_file() {
            return Err(PortError::NotAPort(name.into()));
        }
        let is_pty = ["/dev/pts/", "/dev/ttys"]
            .iter()
            .any(|start| device.to_string_lossy().starts_with(start));
        // macOS refuses to set a baud rate on a pty. And a pty's lock would outlast a program that
        // is killed.
        let baud = if is_pty && cfg!(target_os = "macos") { 0 } else { baud };
        let builder = serialport::new(name, baud);
        #[cfg(unix)]
        let builder = builder.exclusive(!is_pty);
        let opened = wall_clock::now();
        let (sender, result) = mpsc::channel();
        thread::spawn(move || sender.send(builder.open()));
        let result =
            result.recv_timeout(OPEN_TIME).map_err(|_| PortError::OpenTimeout(name.into()))?;
        let serial = result.map_err(|cause| PortError::Open { name: name.into(), cause })?;
        serial.clear(ClearBuffer::Input).ok();
        Ok(Self { name: name.to_owned(), serial, opened, own: None })
    }

    /// Makes a pseudo-terminal, and a symbolic link to it that is removed when this is dropped.
    #[cfg(unix)]
    pub fn pty(link: &Path) -> Result<Self, PortError> {
        let name = link.display().to_string();
        let make = || {
            // Remove a dangling link that a killed virtual brick left behind.
            if link.is_symlink() && !link.exists() && fs::read_link(link)?.starts_with("/dev") {
                fs::remove_file(link)?;
            }
            let (near, far) = serialport::TTYPort::pair()?;
            std::os::unix::fs::symlink(far.name().unwrap_or_default(), link)?;
            io::Result::Ok((near, far))
        };
        let (near, far) =
            make().map_err(|cause| PortError::MakePty { name: name.clone(), cause })?;
        Ok(Self {
            name,
            serial: Box::new(near),
            opened: wall_clock::now(),
            own: Some((link.to_owned(), Box::new(far))),
        })
    }

    /// Always fails, since this system has no pseudo-terminals.
    #[cfg(not(unix))]
    pub fn pty(_link: &Path) -> Result<Self, PortError> {
        Err(PortError::NoPty)
    }

    /// Whether the link still has time to come up.
    pub(super) fn may_be_connecting(&self) -> bool {
        self.opened.elapsed() < OPEN_TIME
    }

    /// Sends all the bytes in one write, if the system lets it.
    pub fn send(&mut self, bytes: &[u8]) -> Result<(), PortError> {
        self.set_timeout(if self.own.is_some() { Duration::ZERO } else { WRITE_TIME })?;
        match (self.serial.write_all(bytes), &self.own) {
            // Nobody reads, so what has piled up is of no use.
            (Err(error), Some((_, far))) if error.kind() == ErrorKind::TimedOut => {
                far.clear(ClearBuffer::Input).map_err(|error| self.lost(error.into()))
            }
            (result, _) => result.map_err(|error| self.lost(error)),
        }
    }

    /// Returns the bytes that have arrived, waiting up to `wait` for some. There may be none.
    pub fn receive(&mut self, wait: Duration) -> Result<Vec<u8>, PortError> {
        let mut chunk = [0; 1024];
        self.receive_into(&mut chunk, wait).map(|count| chunk[..count].into())
    }

    pub(super) fn receive_into(
        &mut self,
        buffer: &mut [u8],
        wait: Duration,
    ) -> Result<usize, PortError> {
        self.set_timeout(wait)?;
        match self.serial.read(buffer) {
            Ok(0) if cfg!(unix) => Err(self.lost(ErrorKind::BrokenPipe.into())),
            Err(error) if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Interrupted) => {
                Ok(0)
            }
            result => result.map_err(|error| self.lost(error)),
        }
    }

    fn set_timeout(&mut self, time: Duration) -> Result<(), PortError> {
        self.serial.set_timeout(time).map_err(|error| self.lost(error.into()))
    }

    fn lost(&self, cause: io::Error) -> PortError {
        let name = self.name.clone();
        match cause.kind() {
            ErrorKind::BrokenPipe => PortError::HungUp(name),
            _ => PortError::Lost { name, cause },
        }
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        if let Some((link, far)) = &self.own
            && fs::read_link(link).ok() == far.name().map(PathBuf::from)
        {
            fs::remove_file(link).ok();
        }
    }
}

impl From<PortError> for io::Error {
    fn from(error: PortError) -> Self {
        Self::other(error)
    }
}
