//! A serial port as a controller's blocking UART.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use crate::Port;

/// How often a read on a silent line checks whether it should stop.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A serial line for a [`boardbench_link::Device`].
pub struct Uart {
    port: Port,
    stop: Arc<AtomicBool>,
}

impl Uart {
    /// Wraps a port. Once `stop` is set, the line reads as closed.
    pub fn new(port: Port, stop: Arc<AtomicBool>) -> Self {
        Self { port, stop }
    }
}

impl embedded_io::ErrorType for Uart {
    type Error = io::Error;
}

impl embedded_io::Read for Uart {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut count = 0;
        while count == 0 && !self.stop.load(Relaxed) {
            count = self.port.receive_into(buffer, POLL_INTERVAL)?;
        }
        Ok(count)
    }
}

impl embedded_io::Write for Uart {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.port.send(bytes).map(|()| bytes.len()).map_err(io::Error::from)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
