//! The simulator's end of the HAL.

use std::{cell::RefCell, future::poll_fn, pin::Pin, rc::Rc, task::Poll, time::Duration};

use boardbench_core::firmware::{Firmware, FirmwareError};
use boardbench_hal::{
    Instant,
    nxt::{Backend, Error, Reply, Request, SensorKind, SensorPort},
};

use super::{call::Local, clock::Calls, remote::Remote, sensor_guard::SensorGuard};

/// The [`Backend`] that firmware gets in a simulation.
#[derive(Clone)]
pub struct SimulatedBrick {
    local: Local,
    /// The serial line to the brick, if the firmware runs on a host.
    remote: Option<Rc<Remote>>,
    guard: Option<Rc<SensorGuard>>,
}

impl SimulatedBrick {
    pub(super) fn new(clock: Rc<RefCell<dyn Calls>>) -> Self {
        Self { local: Local::new(clock), remote: None, guard: None }
    }

    /// Whether the firmware runs on a host, and not on the brick itself.
    pub(crate) fn is_remote(&self) -> bool {
        self.remote.is_some()
    }

    /// When a key of the brick last went down, or the start if none has.
    pub(crate) fn last_key_press(&self) -> Instant {
        self.local.with_device(|device, _| device.last_key_press())
    }

    /// See [`Device::keeps_awake`](super::Device::keeps_awake).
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
            if let (Request::SetSensor(port, kind, _), Some(guard)) =
                (*local.request(), &self.guard)
                && guard.refuses(port, kind)
            {
                return Poll::Pending;
            }
            match &mut remote {
                None => Pin::new(&mut local).poll(context),
                Some(remote) => remote.as_mut().poll(context),
            }
        })
    }

    fn set_single_task(&self, is_single: bool) -> bool {
        self.local.set_single_task(is_single && self.remote.is_none())
    }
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

/// Runs a program on a host. Unless the brick `is_real`, it also plays that host's sounds.
pub fn on_host<T>(
    brick: SimulatedBrick,
    is_real: bool,
    start: impl FnOnce(SimulatedBrick) -> (Firmware, T),
) -> (Firmware, T) {
    let remote = Rc::new(Remote::new(brick.local.clone(), is_real));
    let (firmware, kept) = start(SimulatedBrick { remote: Some(remote.clone()), ..brick });
    (Box::pin(async move { remote.run(firmware).await }), kept)
}
