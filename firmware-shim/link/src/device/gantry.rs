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

type Calls = RefCell<[Option<CallState>; CALLS_MAX]>;

enum CallState {
    Pending(Waker),
    Finished(Result<Reply, Error>),
}

/// The [`Backend`] that firmware gets from [`Device::run_gantry`]. It returns
/// [`Error::TooMuchForLink`] if a request is too large for a frame, or too many are under way.
pub struct LinkedBrick<'a, S: Read + Write> {
    line: &'a RefCell<Line<S>>,
    calls: &'a Calls,
}

impl<S: Read + Write> Device<S> {
    /// Runs firmware on the gantry, until it returns or the run ends. An error from the firmware is
    /// reported as the violation `firmware-fault`. See [the crate's example](crate).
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
                calls.borrow().iter().any(|call| matches!(call, Some(CallState::Pending(_))));
            let pause = if is_waiting { ToHost::Wait } else { ToHost::Yield };
            let Some(frame) = self.line.borrow_mut().request_frame(&pause) else { return };
            for message in frame.messages() {
                if let Ok(ToDevice::Reply { call, result }) = message
                    && let Some(Some(state)) = calls.borrow_mut().get_mut(usize::from(call))
                    && let CallState::Pending(waker) =
                        core::mem::replace(state, CallState::Finished(result))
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
        let queue = |message| self.line.borrow_mut().queue(&message);
        if let Request::Note(note) = request {
            return queue(ToHost::Note(note)).then_some(Reply::Done).ok_or(Error::TooMuchForLink);
        }
        let free = self.calls.borrow().iter().position(Option::is_none);
        let slot = free.filter(|&slot| queue(ToHost::Call { call: slot as u8, request }));
        let call = Call { brick: self, slot: slot.ok_or(Error::TooMuchForLink)? };
        poll_fn(|context| call.poll(context)).await
    }
}

struct Call<'a, S: Read + Write> {
    brick: &'a LinkedBrick<'a, S>,
    slot: usize,
}

impl<S: Read + Write> Call<'_, S> {
    fn poll(&self, context: &Context<'_>) -> Poll<Result<Reply, Error>> {
        let state = &mut self.brick.calls.borrow_mut()[self.slot];
        if let Some(CallState::Finished(result)) = state.take() {
            return Poll::Ready(result);
        }
        *state = Some(CallState::Pending(context.waker().clone()));
        Poll::Pending
    }
}

impl<S: Read + Write> Drop for Call<'_, S> {
    fn drop(&mut self) {
        if let Some(CallState::Pending(_)) = self.brick.calls.borrow_mut()[self.slot].take() {
            self.brick.line.borrow_mut().queue(&ToHost::Cancel(self.slot as u8));
        }
    }
}
