//! Running `async` firmware, on any rig.

mod panics;

use std::{
    fmt::Display,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    task::{Context, Poll, Wake, Waker},
};

/// A running program. An error is what went wrong in it, for people to read.
pub(crate) type Firmware = Pin<Box<dyn Future<Output = Result<(), String>>>>;

pub(crate) fn boxed<T, E: Display>(
    firmware: impl Future<Output = Result<T, E>> + 'static,
) -> Firmware {
    Box::pin(async move { firmware.await.map(drop).map_err(|error| error.to_string()) })
}

/// Starts a user's own firmware, once for each run, with the hardware and the settings.
pub(crate) type Factory<H, S> = Arc<dyn Fn(H, S) -> Firmware + Send + Sync>;

pub(crate) fn factory<H: 'static, S: 'static, F, E>(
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
        boxed(async move { firmware(hardware, settings).await })
    })
}

/// A panic ends the program with an error.
#[inline]
pub(crate) fn poll(firmware: &mut Firmware, waker: &Waker) -> Poll<Result<(), String>> {
    panics::catch(|| firmware.as_mut().poll(&mut Context::from_waker(waker)))
        .unwrap_or_else(|message| Poll::Ready(Err(message)))
}

/// A waker that only remembers.
#[derive(Default)]
pub(crate) struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

impl Woken {
    pub(crate) fn take(&self) -> bool {
        let woken = self.0.load(Relaxed);
        self.0.store(false, Relaxed);
        woken
    }
}
