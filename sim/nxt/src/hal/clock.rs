//! The clock, and the calls that are waiting on it.

use std::{task::Waker, time::Duration};

use boardbench_hal::{Instant, nxt::Condition};

use super::Device;

/// Calls that take no time cannot go on for ever: after this many at one instant, it is a hang.
const FREE_CALLS_MAX: u32 = 100_000;

/// What the firmware's handles and the runner share.
pub(super) struct Clock<D: ?Sized> {
    pub now: Instant,
    pub call_time: Duration,
    /// While the firmware is thinking, none of its other calls makes progress.
    pub busy_until: Instant,
    /// A call that has been given up leaves its place empty.
    waits: Vec<Option<Wait>>,
    free_calls: (Instant, u32),

    pub device: D,
}

pub(super) struct Wait {
    pub due: Instant,
    pub watch: Option<Watch>,
    /// Set when the wait is over: whether its condition, if it has one, was met.
    pub met: Option<bool>,
    pub waker: Waker,
}

pub(super) struct Watch {
    pub condition: Condition,
    pub every: Duration,
    pub deadline: Instant,
}

impl<D> Clock<D> {
    pub(super) fn new(device: D, call_time: Duration) -> Self {
        let start = Instant::START;
        Self {
            now: start,
            call_time,
            busy_until: start,
            waits: Vec::new(),
            free_calls: (start, 0),

            device,
        }
    }
}

impl<D: Device + ?Sized> Clock<D> {
    #[inline]
    pub(super) fn add_wait(&mut self, wait: Wait) -> usize {
        let place = self.waits.iter().position(Option::is_none).unwrap_or_else(|| {
            self.waits.push(None);
            self.waits.len() - 1
        });
        self.waits[place] = Some(wait);
        place
    }

    #[inline]
    pub(super) fn wait(&mut self, place: usize) -> &mut Option<Wait> {
        &mut self.waits[place]
    }

    /// Counts a call that takes no time, and says whether it may go ahead.
    #[inline]
    pub(super) fn allow_free_call(&mut self) -> bool {
        let (instant, count) = self.free_calls;
        self.free_calls = (self.now, if instant == self.now { count + 1 } else { 1 });
        !self.is_hung()
    }

    #[inline]
    pub(super) fn is_hung(&self) -> bool {
        self.free_calls.1 > FREE_CALLS_MAX
    }

    #[inline]
    pub(super) fn next_due(&self) -> Instant {
        let open = self.waits.iter().flatten().filter(|wait| wait.met.is_none());
        open.map(|wait| wait.due).min().unwrap_or(Instant::NEVER).max(self.busy_until)
    }

    /// Checks the waits that are due, and wakes those that are over.
    #[inline]
    pub(super) fn serve_due(&mut self) {
        let now = self.now;
        for wait in
            self.waits.iter_mut().flatten().filter(|wait| wait.met.is_none() && wait.due <= now)
        {
            let Some(watch) = &wait.watch else {
                wait.met = Some(true);
                wait.waker.wake_by_ref();
                continue;
            };
            let reply = self.device.serve(now, &watch.condition.probe());
            let met = reply.is_ok_and(|reply| watch.condition.is_met_by(&reply));
            wait.due = (now + watch.every).min(watch.deadline);
            if met || now >= watch.deadline {
                wait.met = Some(met);
                wait.waker.wake_by_ref();
            }
        }
    }
}
