//! Running `async` firmware, on any rig.

mod panics;
mod watchdog;

use std::{
    fmt::Display,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    task::{Context, Poll, Wake, Waker},
};

pub use self::watchdog::Watchdog;

/// Why a program failed. Each of these is reported as the violation `firmware-fault`.
#[derive(Debug, thiserror::Error)]
pub enum FirmwareError {
    /// It returned an error that displays as this text.
    #[error("{0}")]
    Returned(String),
    /// It panicked.
    #[error("panicked{}: {message}", place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default())]
    Panicked {
        /// The file, the line and the column.
        place: Option<String>,
        /// The panic's own message.
        message: String,
    },
    /// The interpreter or the process that runs the program stopped it.
    #[error(transparent)]
    Stopped(Box<dyn std::error::Error + Send + Sync>),
}

impl FirmwareError {
    /// The error of a program that was stopped for this cause.
    pub fn stopped(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Stopped(Box::new(cause))
    }
}

/// A running program.
pub type Firmware = Pin<Box<dyn Future<Output = Result<(), FirmwareError>>>>;

/// Boxes any future that returns a result as [`Firmware`].
pub fn boxed<T, E: Display>(firmware: impl Future<Output = Result<T, E>> + 'static) -> Firmware {
    Box::pin(async move {
        firmware.await.map(drop).map_err(|error| FirmwareError::Returned(error.to_string()))
    })
}

/// Starts a user's own firmware, once for each run, with the hardware and the settings.
pub type Factory<H, S> = Arc<dyn Fn(H, S) -> Firmware + Send + Sync>;

/// Wraps an `async` function as a [`Factory`].
pub fn factory<H: 'static, S: 'static, F, E>(
    firmware: impl Fn(H, S) -> F + Send + Sync + 'static,
) -> Factory<H, S>
where
    F: Future<Output = Result<(), E>> + 'static,
    E: Display,
{
    let firmware = Arc::new(firmware);
    // Called inside the future, so that a panic before its first `await` is caught too.
    Arc::new(move |hardware, settings| {
        let firmware = firmware.clone();
        watchdog::watched(boxed(async move { firmware(hardware, settings).await }))
    })
}

/// Polls the program once. A panic ends it with an error.
#[inline]
pub fn poll(firmware: &mut Firmware, waker: &Waker) -> Poll<Result<(), FirmwareError>> {
    panics::catch(|| firmware.as_mut().poll(&mut Context::from_waker(waker)))
        .unwrap_or_else(|error| Poll::Ready(Err(error)))
}

/// A waker that only sets a flag.
#[derive(Default)]
pub struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

impl Woken {
    /// Whether it has been woken since the last [`take`](Self::take).
    #[inline]
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Whether it has been woken since the last call.
    #[inline]
    pub fn take(&self) -> bool {
        let woken = self.0.load(Relaxed);
        self.0.store(false, Relaxed);
        woken
    }
}
