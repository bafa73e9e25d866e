//! A port as a controller's UART, which blocks.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use crate::Port;

/// How long a silent line may keep it from noticing that it is to stop.
const PATIENCE: Duration = Duration::from_millis(50);

/// A line for a [`boardbench_link::Device`].
pub struct Uart {
    port: Port,
    stop: Arc<AtomicBool>,
}

impl Uart {
    /// Once `stop` is set, the line reads as closed.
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
            count = self.port.receive_into(buffer, PATIENCE)?;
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
