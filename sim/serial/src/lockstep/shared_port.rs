//! A controller on a serial port, which one run has at a time.

use std::{
    sync::{Condvar, Mutex, PoisonError},
    thread::{self, ThreadId},
    time::Duration,
};

use super::{LinkError, Wire};
use crate::Port;

/// The thread whose run has the controller. There is one board, and may be many jobs.
static HOLDER: Mutex<Option<ThreadId>> = Mutex::new(None);
static RELEASED: Condvar = Condvar::new();

struct PortLock;

impl PortLock {
    fn wait() -> Result<Self, LinkError> {
        let own = Some(thread::current().id());
        let holder = HOLDER.lock().unwrap_or_else(PoisonError::into_inner);
        let holder = RELEASED.wait_while(holder, |holder| holder.is_some() && *holder != own);
        match holder.unwrap_or_else(PoisonError::into_inner).replace(thread::current().id()) {
            Some(_) => Err(LinkError::PortInUse),
            None => Ok(Self),
        }
    }
}

impl Drop for PortLock {
    fn drop(&mut self) {
        HOLDER.lock().unwrap_or_else(PoisonError::into_inner).take();
        RELEASED.notify_one();
    }
}

/// A port and its lock. The port comes first, so that it closes before the lock is released.
pub(crate) struct SharedPort {
    port: Port,
    _lock: PortLock,
}

impl SharedPort {
    pub(crate) fn open(name: &str, baud: u32) -> Result<Self, LinkError> {
        let lock = PortLock::wait()?;
        Ok(Self { port: Port::open(name, baud)?, _lock: lock })
    }
}

impl Wire for SharedPort {
    fn send(&mut self, bytes: &[u8]) -> Result<(), LinkError> {
        Ok(self.port.send(bytes)?)
    }

    fn receive(&mut self, wait: Duration) -> Result<Vec<u8>, LinkError> {
        Ok(self.port.receive(wait)?)
    }
}
