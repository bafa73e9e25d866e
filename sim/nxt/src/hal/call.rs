//! A call to whatever the program itself runs on: the brick, or a host.

use std::{
    cell::{Cell, RefCell},
    pin::Pin,
    rc::Rc,
    task::{Context, Poll},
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

    #[inline]
    pub(super) fn call<'r>(&self, request: Request<'r>) -> Call<'_, 'r> {
        Call { local: self, request, waiting: None }
    }
}

/// A request takes effect when it is made, and returns once its time has passed.
pub(super) struct Call<'a, 'r> {
    local: &'a Local,
    request: Request<'r>,
    /// Its place among the clock's waits, and the reply that is held back until then.
    waiting: Option<(usize, Result<Reply, Error>)>,
}

impl<'r> Call<'_, 'r> {
    #[inline]
    pub(super) fn request(&self) -> &Request<'r> {
        &self.request
    }

    fn finish(&mut self, place: usize, context: &Context<'_>) -> Poll<Result<Reply, Error>> {
        let mut clock = self.local.clock.borrow_mut();
        let Some(met) = clock.finish(place, context.waker()) else { return Poll::Pending };
        let (_, reply) = self.waiting.take().expect("it was waiting");
        Poll::Ready(match self.request {
            Request::PollUntil { .. } => Ok(Reply::Met(met)),
            Request::Now | Request::SleepUntil(_) | Request::Spend(_) => {
                Ok(Reply::Time(clock.now()))
            }
            _ => reply,
        })
    }
}

impl Future for Call<'_, '_> {
    type Output = Result<Reply, Error>;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        if let Some((place, _)) = self.waiting {
            return self.finish(place, context);
        }
        let (Local { clock, is_single_task }, mut reply) = (self.local, Ok(Reply::Done));
        match clock.borrow_mut().begin(
            &self.request,
            is_single_task.get(),
            context.waker(),
            &mut reply,
        ) {
            Progress::Finished => return Poll::Ready(reply),
            Progress::Waiting(place) => self.waiting = Some((place, reply)),
            Progress::Refused => {}
        }
        Poll::Pending
    }
}

impl Drop for Call<'_, '_> {
    #[inline]
    fn drop(&mut self) {
        if let Some((place, _)) = self.waiting {
            self.local.clock.borrow_mut().cancel(place);
        }
    }
}
