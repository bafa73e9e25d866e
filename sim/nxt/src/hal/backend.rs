//! The simulator's end of the HAL.

use std::{cell::RefCell, pin::Pin, rc::Rc, task::Poll, time::Duration, future::poll_fn};

use boardbench_core::firmware::{Firmware, FirmwareError};
use boardbench_hal::{Instant, nxt::{Backend, Error, Reply, Request, SensorKind, SensorPort}};

use super::{remote::Remote, sensor_guard::SensorGuard, clock::Calls, call::Local};

/// The [`Backend`] that firmware gets in a simulation.
#[derive(Clone)]
pub struct SimulatedBrick {
    local: Local,
    /// If the firmware runs on a host, with a serial line to the brick.
    remote: Option<Rc<Remote>>,
    guard: Option<Rc<SensorGuard>>,
}

impl SimulatedBrick {
    pub(super) fn new(clock: Rc<RefCell<dyn Calls>>) -> Self { Self { local: Local::new(clock), remote: None, guard: None }
    }

    /// Whether the firmware runs on a host, and not on the brick itself.
    pub(crate) fn is_remote(&self) -> bool {
        self.remote.is_some()
    }

    /// When a key of the brick last went down, or the start if none has.
    pub(crate) fn last_key_press(&self) -> Instant {
        self.local.with_device(|device, _| device.last_key_press())
    }

    /// As [`Device::keeps_awake`].
    pub(crate) fn is_kept_awake(&self, now: Instant, delay: Duration) -> bool {
        self.local.with_device(|device, _| device.keeps_awake(now, delay))
    }
}

impl Backend for SimulatedBrick {
#[inline]
fn call(&self, request: Request<'_>) -> impl Future<Output = Result<Reply, Error>> { 
let mut local = self.local.call(request);
let mut remote = self.remote.as_ref().map(|remote| Box::pin(remote.call(request)));
poll_fn(move |context| {
if let (Request::SetSensor(port, kind, _), Some(guard)) = (*local.request(), &self.guard) && guard.refuses(port, kind) { return Poll::Pending; }
match &mut remote {
None => Pin::new(&mut local).poll(context),
Some(remote) => remote.as_mut().poll(context),
}
})
 }

fn set_single_task(&self, is_single: bool) -> bool { self.local.set_single_task(is_single && self.remote.is_none()) }
}














/// Starts firmware that ends with the error of `check` if it sets a sensor which that refuses.
pub fn with_sensor_check(
    brick: SimulatedBrick,
    check: impl Fn(SensorPort, SensorKind) -> Result<(), FirmwareError> + 'static,
    start: impl FnOnce(SimulatedBrick) -> Firmware,
) -> Firmware {
    let guard = SensorGuard::new(Box::new(check));
    guard.clone().watch(start(SimulatedBrick { guard: Some(guard), ..brick }))
}

/// Has a program run on a host. Unless the brick `is_real`, it is also that host's speaker.
pub fn on_host<T>(
    brick: SimulatedBrick,
    is_real: bool,
    start: impl FnOnce(SimulatedBrick) -> (Firmware, T),
) -> (Firmware, T) {
    let remote = Rc::new(Remote::new(brick.local.clone(), is_real));
    let (firmware, kept) = start(SimulatedBrick { remote: Some(remote.clone()), ..brick });
    (Box::pin(async move { remote.run(firmware).await }), kept)
}
