//! The NXT's HAL on a controller. Each call goes to the simulator, which says when it has ended.

use core::{
    cell::RefCell,
    fmt::Display,
    future::poll_fn,
    pin::pin,
    task::{Context, Poll, Waker},
};

use boardbench_hal::nxt::{Backend, Error, Nxt, Reply, Request};
use embedded_io::{Read, Write};

use super::{Device, Line};
use crate::message::{CALLS_MAX, ToDevice, ToHost};

type Calls = RefCell<[Option<Progress>; CALLS_MAX]>;

enum Progress {
    Open(Waker),
    Ended(Result<Reply, Error>),
}

/// The [`Backend`] that firmware gets from [`Device::run_gantry`]. A request that no frame can
/// hold, or one too many at once, gives [`Error::TooMuchForLink`].
pub struct LinkedBrick<'a, S: Read + Write> {
    line: &'a RefCell<Line<S>>,
    calls: &'a Calls,
}

impl<S: Read + Write> Device<S> {
    /// Runs firmware on the gantry, until it or the run ends. Its error is the violation
    /// `firmware-fault`. [The crate's example](crate) shows it.
    pub fn run_gantry<E: Display>(
        &mut self,
        firmware: impl AsyncFnOnce(Nxt<LinkedBrick<'_, S>>) -> Result<(), E>,
    ) {
        let calls = Calls::default();
        let mut firmware =
            pin!(firmware(Nxt::new(LinkedBrick { line: &self.line, calls: &calls })));
        loop {
            if let Poll::Ready(result) =
                firmware.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                return self.exit(result);
            }
            let is_waiting =
                calls.borrow().iter().any(|call| matches!(call, Some(Progress::Open(_))));
            let pause = if is_waiting { ToHost::Wait } else { ToHost::Yield };
            let Some(frame) = self.line.borrow_mut().ask(&pause) else { return };
            for message in frame.messages() {
                if let Ok(ToDevice::Reply { call, result }) = message
                    && let Some(Some(progress)) = calls.borrow_mut().get_mut(usize::from(call))
                    && let Progress::Open(waker) =
                        core::mem::replace(progress, Progress::Ended(result))
                {
                    waker.wake();
                }
            }
        }
    }
}

impl<S: Read + Write> Clone for LinkedBrick<'_, S> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<S: Read + Write> Backend for LinkedBrick<'_, S> {
    async fn call(&self, request: Request<'_>) -> Result<Reply, Error> {
        let tell = |message| self.line.borrow_mut().tell(&message);
        if let Request::Note(note) = request {
            return tell(ToHost::Note(note)).then_some(Reply::Done).ok_or(Error::TooMuchForLink);
        }
        let free = self.calls.borrow().iter().position(Option::is_none);
        let place = free.filter(|&place| tell(ToHost::Call { call: place as u8, request }));
        let call = Call { brick: self, place: place.ok_or(Error::TooMuchForLink)? };
        poll_fn(|context| call.poll(context)).await
    }
}

struct Call<'a, S: Read + Write> {
    brick: &'a LinkedBrick<'a, S>,
    place: usize,
}

impl<S: Read + Write> Call<'_, S> {
    fn poll(&self, context: &Context<'_>) -> Poll<Result<Reply, Error>> {
        let progress = &mut self.brick.calls.borrow_mut()[self.place];
        if let Some(Progress::Ended(result)) = progress.take() {
            return Poll::Ready(result);
        }
        *progress = Some(Progress::Open(context.waker().clone()));
        Poll::Pending
    }
}

impl<S: Read + Write> Drop for Call<'_, S> {
    fn drop(&mut self) {
        if let Some(Progress::Open(_)) = self.brick.calls.borrow_mut()[self.place].take() {
            self.brick.line.borrow_mut().tell(&ToHost::Cancel(self.place as u8));
        }
    }
}
