//! The simulator's end of the HAL.

use std::{
    cell::RefCell,
    pin::Pin,
    rc::Rc,
    task::{Context, Poll},
    time::Duration,
};

use boardbench_core::firmware::{Firmware, FirmwareError};
use boardbench_hal::{
    Instant,
    nxt::{Backend, Error, Reply, Request, SensorKind, SensorPort},
};

use super::{
    Device,
    clock::{Clock, Wait, Watch},
    remote::Remote,
    sensor_guard::SensorGuard,
};

/// Polling faster than this could not keep the clock moving.
const POLL_PERIOD_MIN: Duration = Duration::from_micros(100);

/// The [`Backend`] that firmware gets in a simulation.
#[derive(Clone)]
pub struct SimulatedBrick {
    local: Local,
    /// If the firmware runs on a host, with a serial line to the brick.
    remote: Option<Rc<Remote>>,
    guard: Option<Rc<SensorGuard>>,
}

impl SimulatedBrick {
    pub(super) fn new(clock: Rc<RefCell<Clock<dyn Device>>>) -> Self {
        Self { local: Local(clock), remote: None, guard: None }
    }

    /// Whether the firmware runs on a host, and not on the brick itself.
    pub(crate) fn is_remote(&self) -> bool {
        self.remote.is_some()
    }

    /// When a key of the brick last went down, or the start if none has.
    pub(crate) fn last_key_press(&self) -> Instant {
        self.local.0.borrow().device.last_key_press()
    }

    /// As [`Device::keeps_awake`].
    pub(crate) fn is_kept_awake(&self, now: Instant, delay: Duration) -> bool {
        self.local.0.borrow_mut().device.keeps_awake(now, delay)
    }
}

impl Backend for SimulatedBrick {
    #[inline]
    async fn call(&self, request: Request<'_>) -> Result<Reply, Error> {
        if let (Request::SetSensor(port, kind, _), Some(guard)) = (request, &self.guard)
            && guard.refuses(port, kind)
        {
            return std::future::pending().await;
        }
        match &self.remote {
            None => self.local.call(request).await,
            Some(remote) => Box::pin(remote.call(request)).await,
        }
    }
}

/// Whatever the program itself runs on: the brick, or a host.
#[derive(Clone)]
pub(super) struct Local(pub Rc<RefCell<Clock<dyn Device>>>);

impl Backend for Local {
    #[inline]
    fn call(&self, request: Request<'_>) -> impl Future<Output = Result<Reply, Error>> {
        Call { clock: &self.0, request, waiting: None, reply: None }
    }
}

/// A request takes effect when it is made, and returns once its time has passed.
struct Call<'a, 'r> {
    clock: &'a RefCell<Clock<dyn Device>>,
    request: Request<'r>,
    /// Its place among the clock's waits.
    waiting: Option<usize>,
    reply: Option<Result<Reply, Error>>,
}

impl Call<'_, '_> {
    #[inline]
    fn begin(
        &mut self,
        clock: &mut Clock<dyn Device>,
        context: &Context<'_>,
    ) -> Poll<Result<Reply, Error>> {
        let now = clock.now;
        if now < clock.busy_until {
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        let (mut due, mut watch) = (now + clock.call_time, None);
        match self.request {
            Request::Now => {}
            Request::SleepUntil(wake) => due = due.max(wake),
            Request::Spend(work) => {
                clock.device.spent(now, work);
                clock.busy_until = now + work;
                due = due.max(clock.busy_until);
            }
            Request::PollUntil { condition, every, deadline } => {
                watch = Some(Watch { condition, every: every.max(POLL_PERIOD_MIN), deadline });
                due = due.max(now + Duration::from_nanos(1));
            }
            Request::Note(_) => {
                due = now;
                self.reply = Some(clock.device.serve(now, &self.request));
            }
            _ => self.reply = Some(clock.device.serve(now, &self.request)),
        }
        if due > now {
            self.waiting = Some(clock.add_wait(Wait {
                due,
                watch,
                met: None,
                waker: context.waker().clone(),
            }));
        } else if clock.allow_free_call() {
            return Poll::Ready(self.reply.take().unwrap_or(Ok(Reply::Time(now))));
        }
        Poll::Pending
    }
}

impl Future for Call<'_, '_> {
    type Output = Result<Reply, Error>;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let mut clock = self.clock.borrow_mut();
        let Some(place) = self.waiting else { return self.begin(&mut *clock, context) };
        let wait = clock.wait(place).as_mut().expect("a call keeps its place until it ends");
        let Some(met) = wait.met else {
            wait.waker.clone_from(context.waker());
            return Poll::Pending;
        };
        (*clock.wait(place), self.waiting) = (None, None);
        Poll::Ready(self.reply.take().unwrap_or(Ok(match self.request {
            Request::PollUntil { .. } => Reply::Met(met),
            _ => Reply::Time(clock.now),
        })))
    }
}

impl Drop for Call<'_, '_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(place) = self.waiting {
            *self.clock.borrow_mut().wait(place) = None;
        }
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
