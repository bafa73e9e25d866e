//! The flags that choose the serial port on which a command serves.

use std::path::PathBuf;

use boardbench_serial::Port;

use super::BAUD;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub(super) struct PortFlags {
    /// Make a pseudo-terminal, and this symbolic link to it, which is removed on exit
    #[arg(long, value_name = "LINK", conflicts_with = "port")]
    pty: Option<PathBuf>,
    /// Use this serial port
    #[arg(long, value_name = "DEV")]
    port: Option<String>,
    /// That port's rate
    #[arg(long, value_name = "N", default_value_t = BAUD, requires = "port", conflicts_with = "pty")]
    #[arg(value_parser = clap::value_parser!(u32).range(300..=12_000_000))]
    baud: u32,
}

impl PortFlags {
    pub(super) fn is_given(&self) -> bool {
        self.pty.is_some() || self.port.is_some()
    }

    /// Opens the port, and returns it with its name.
    pub(super) fn open(&self) -> Result<(Port, String)> {
        match (&self.pty, &self.port) {
            (Some(link), _) => Ok((Port::pty(link)?, link.display().to_string())),
            (_, Some(name)) => Ok((Port::open(name, self.baud)?, name.clone())),
            _ => Err(Error::NoPort),
        }
    }
}
