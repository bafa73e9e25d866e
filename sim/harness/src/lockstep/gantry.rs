//! Standing in for a controller on the gantry: each of its calls is made here, in its order.

use std::{
    collections::VecDeque,
    future::poll_fn,
    pin::Pin,
    task::{Context, Poll},
};

use boardbench_hal::nxt::{Backend, Error, Reply, Request};
use boardbench_link::message::{CALLS_MAX, ToDevice, ToHost};

use super::Peer;
use crate::SimulatedBrick;

/// Notes that may be waiting, which they do only while time cannot go on.
const NOTES_MAX: usize = 1_000;

type Call = Pin<Box<dyn Future<Output = Result<Reply, Error>>>>;

#[derive(Default)]
struct Calls {
    /// A note has no number, and gets no reply.
    open: Vec<(Option<u8>, Call)>,
    ended: VecDeque<ToDevice<'static>>,
}

pub(crate) async fn run(brick: SimulatedBrick, mut peer: Peer) -> Result<(), String> {
    let mut calls = Calls::default();
    loop {
        let frame = peer.exchange()?;
        for message in frame.messages().flatten() {
            match message {
                ToHost::Exit(error) => return error.map_or(Ok(()), |why| Err(why.to_owned())),
                ToHost::ReadSettings(_) => continue,
                ToHost::Call { call, request } => calls.begin(&brick, Some(call), request)?,
                ToHost::Note(note) => calls.begin(&brick, None, Request::Note(note))?,
                ToHost::Cancel(call) => calls.cancel(call),
                ToHost::Yield => embassy_futures::yield_now().await,
                ToHost::Wait => poll_fn(|context| calls.poll(context)).await,
                ToHost::Pins { .. } | ToHost::Sleep(_) => {
                    return Err(
                        "the controller drives a console's pins, and this is a gantry".into()
                    );
                }
            }
            poll_fn(|context| Poll::Ready(_ = calls.poll(context))).await;
            if matches!(message, ToHost::Wait | ToHost::Yield) {
                while calls.ended.pop_front_if(|reply| peer.tell(reply)).is_some() {}
            }
        }
    }
}

impl Calls {
    fn begin(
        &mut self,
        brick: &SimulatedBrick,
        number: Option<u8>,
        request: Request<'_>,
    ) -> Result<(), String> {
        let numbered = self.open.iter().filter(|(number, _)| number.is_some()).count();
        if number.is_some() && numbered + self.ended.len() >= CALLS_MAX {
            return Err(format!("the controller has more than {CALLS_MAX} calls under way"));
        } else if self.open.len() > NOTES_MAX {
            return Err("it loops on calls that take no time, such as `note`".to_owned());
        }
        // The request borrows from its frame, which it may outlast.
        let (brick, bytes) =
            (brick.clone(), postcard::to_allocvec(&request).expect("it is plain data"));
        let call = async move {
            brick.call(postcard::from_bytes(&bytes).expect("it was just written")).await
        };
        self.open.push((number, Box::pin(call)));
        Ok(())
    }

    fn cancel(&mut self, number: u8) {
        self.open.retain(|(other, _)| *other != Some(number));
        self.ended
            .retain(|reply| !matches!(reply, ToDevice::Reply { call, .. } if *call == number));
    }

    /// Ready while there is a reply to give.
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.open.retain_mut(|(number, call)| {
            let Poll::Ready(result) = call.as_mut().poll(context) else { return true };
            self.ended.extend(number.map(|call| ToDevice::Reply { call, result }));
            false
        });
        if self.ended.is_empty() { Poll::Pending } else { Poll::Ready(()) }
    }
}
