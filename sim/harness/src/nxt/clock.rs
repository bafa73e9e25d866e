//! The clock, and the calls that are waiting on it.

use std::{task::Waker, time::Duration};

use boardbench_hal::{
    Instant,
    nxt::{Button, Condition},
};

use super::World;

/// Calls that take no time cannot go on for ever: after this many at one instant, it is a hang.
const FREE_CALLS_MAX: u32 = 100_000;

/// What the firmware's handles and the runner share.
pub(super) struct Clock<W: ?Sized> {
    pub now: Instant,
    pub call_time: Duration,
    /// While the firmware is thinking, none of its other calls makes progress.
    pub busy_until: Instant,
    /// A call that has been given up leaves its place empty.
    waits: Vec<Option<Wait>>,
    free_calls: (Instant, u32),
    held_key: Option<Button>,
    /// When a key of the brick last went down, or the start if none has.
    pub last_key_press: Instant,
    pub world: W,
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

impl<W> Clock<W> {
    pub(super) fn new(world: W, call_time: Duration) -> Self {
        let start = Instant::START;
        Self {
            now: start,
            call_time,
            busy_until: start,
            waits: Vec::new(),
            free_calls: (start, 0),
            held_key: None,
            last_key_press: start,
            world,
        }
    }
}

impl<W: World + ?Sized> Clock<W> {
    /// The brick looks at its keys once in each pass.
    #[inline]
    pub(super) fn scan_keys(&mut self) {
        let key = self.world.brick_mut().held_key();
        if std::mem::replace(&mut self.held_key, key) != key && key.is_some() {
            self.last_key_press = self.now;
        }
    }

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
            let reply = self.world.serve(now, &watch.condition.probe());
            let met = reply.is_ok_and(|reply| watch.condition.is_met_by(&reply));
            wait.due = (now + watch.every).min(watch.deadline);
            if met || now >= watch.deadline {
                wait.met = Some(met);
                wait.waker.wake_by_ref();
            }
        }
    }
}
