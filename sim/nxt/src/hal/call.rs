//! A call to whatever the program itself runs on: the brick, or a host.

use std::{
    cell::{Cell, RefCell},
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use boardbench_hal::{
    Instant,
    nxt::{Error, Reply, Request},
};

use super::{
    Device,
    clock::{Calls, Progress},
};

#[derive(Clone)]
pub(super) struct Local {
    clock: Rc<RefCell<dyn Calls>>,
    is_single_task: Rc<Cell<bool>>,
}

impl Local {
    pub(super) fn new(clock: Rc<RefCell<dyn Calls>>) -> Self {
        Self { clock, is_single_task: Rc::default() }
    }

    pub(super) fn now(&self) -> Instant {
        self.clock.borrow().now()
    }

    pub(super) fn with_device<T>(&self, work: impl FnOnce(&mut dyn Device, Instant) -> T) -> T {
        let now = self.now();
        work(self.clock.borrow_mut().device(), now)
    }

    pub(super) fn set_single_task(&self, is_single: bool) -> bool {
        self.is_single_task.replace(is_single)
    }

    #[inline(always)]
    pub(super) fn read_in_place(&self, request: Request<'_>) -> Option<Reply> {
        match request {
            _ if !self.is_single_task.get() => None,
            Request::ReadMotor(port) => self.clock.borrow_mut().read_motor(port).map(Reply::Motor),
            Request::ReadSensor(port) => {
                self.clock.borrow_mut().read_sensor(port).map(Reply::Sensor)
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn call<'r>(&self, request: Request<'r>) -> Call<'_, 'r> {
        Call { local: self, request, place: None }
    }
}

/// A request takes effect when it is made, and returns once its time has passed. Firmware makes
/// millions of these, so it is kept small, and a reply that must wait is held by the clock.
pub(super) struct Call<'a, 'r> {
    local: &'a Local,
    pub request: Request<'r>,
    /// Its place among the clock's waits.
    place: Option<usize>,
}

impl Call<'_, '_> {
    /// Begins the call or goes on with it. Once it has ended, this returns true and sets `reply`.
    #[inline(always)]
    pub(super) fn advance(&mut self, waker: &Waker, reply: &mut Result<Reply, Error>) -> bool {
        let Local { clock, is_single_task } = self.local;
        let progress = match self.place {
            None => clock.borrow_mut().begin(&self.request, is_single_task.get(), waker, reply),
            Some(place) => clock.borrow_mut().finish(place, waker, reply),
        };
        self.place = match progress {
            Progress::Waiting(place) => Some(place),
            _ => None,
        };
        matches!(progress, Progress::Finished)
    }
}

impl Future for Call<'_, '_> {
    type Output = Result<Reply, Error>;

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let mut reply = Ok(Reply::Done);
        if self.advance(context.waker(), &mut reply) { Poll::Ready(reply) } else { Poll::Pending }
    }
}

impl Drop for Call<'_, '_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(place) = self.place {
            self.local.clock.borrow_mut().cancel(place);
        }
    }
}
