//! The clock, and the calls that are waiting on it.

use std::{task::Waker, time::Duration};

use boardbench_hal::{
    Instant,
    nxt::{Condition, Error, Reply, Request},
};

use super::Device;
use crate::TICK;

/// Calls that take no time cannot go on for ever: after this many at one instant, it is a hang.
const FREE_CALLS_MAX: u32 = 100_000;
/// Polling faster than this could not keep the clock moving.
const POLL_PERIOD_MIN: Duration = Duration::from_micros(100);

/// What the firmware's handles and the runner share.
pub(super) struct Clock<D> {
    pub now: Instant,
    pub call_time: Duration,
    /// While the firmware is thinking, none of its other calls makes progress.
    pub busy_until: Instant,
    /// A call that is due before this may finish in place, since nothing else is due until then.
    pub free_until: Instant,
    next_tick: Instant,
    /// A call that has been given up leaves its place empty.
    waits: Vec<Option<Wait>>,
    free_calls: (Instant, u32),
    pub device: D,
}

struct Wait {
    due: Instant,
    watch: Option<Watch>,
    /// Once the wait is over, whether its condition was met.
    met: Option<bool>,
    waker: Waker,
}

struct Watch {
    condition: Condition,
    every: Duration,
    deadline: Instant,
}

/// How far a call has got when it is made.
pub(super) enum Progress {
    Finished,
    /// It has this place among the waits.
    Waiting(usize),
    /// It cannot begin yet, and must be made again.
    Refused,
}

/// The clock as the firmware's handles see it, whatever its device.
pub(super) trait Calls {
    fn now(&self) -> Instant;

    fn device(&mut self) -> &mut dyn Device;

    /// Carries out a request and sets its `reply`. A wait's own reply is set only if it finishes.
    fn begin(
        &mut self,
        request: &Request<'_>,
        is_single_task: bool,
        waker: &Waker,
        reply: &mut Result<Reply, Error>,
    ) -> Progress;

    /// Ends a wait if it is over, and says whether its condition was met.
    fn finish(&mut self, place: usize, waker: &Waker) -> Option<bool>;

    fn cancel(&mut self, place: usize);
}

impl<D: Device> Calls for Clock<D> {
    fn now(&self) -> Instant {
        self.now
    }

    fn device(&mut self) -> &mut dyn Device {
        &mut self.device
    }

    fn begin(
        &mut self,
        request: &Request<'_>,
        is_single_task: bool,
        waker: &Waker,
        reply: &mut Result<Reply, Error>,
    ) -> Progress {
        let now = self.now;
        if now < self.busy_until {
            waker.wake_by_ref();
            return Progress::Refused;
        }
        let mut due = now + self.call_time;
        match *request {
            Request::Now => {}
            Request::SleepUntil(wake) => due = due.max(wake),
            Request::Spend(work) => {
                self.device.spent(now, work);
                self.busy_until = now + work;
                due = due.max(self.busy_until);
            }
            Request::PollUntil { condition, every, deadline } => {
                let watch = Watch { condition, every: every.max(POLL_PERIOD_MIN), deadline };
                return self.wait(due.max(now + Duration::from_nanos(1)), Some(watch), waker);
            }
            _ => {
                *reply = self.device.serve(now, request);
                if let Request::Note(_) = request {
                    due = now;
                }
            }
        }
        if due == now {
            self.free_calls =
                (now, if self.free_calls.0 == now { self.free_calls.1 + 1 } else { 1 });
            if self.is_hung() {
                return Progress::Refused;
            }
        } else if !(is_single_task && due < self.free_until && self.run_to(due)) {
            return self.wait(due, None, waker);
        }
        if let Request::Now | Request::SleepUntil(_) | Request::Spend(_) = request {
            *reply = Ok(Reply::Time(due));
        }
        Progress::Finished
    }

    fn finish(&mut self, place: usize, waker: &Waker) -> Option<bool> {
        let wait = self.waits[place].as_mut().expect("a call keeps its place until it ends");
        let met = wait.met;
        match met {
            Some(_) => self.cancel(place),
            None => wait.waker.clone_from(waker),
        }
        met
    }

    fn cancel(&mut self, place: usize) {
        self.waits[place] = None;
    }
}

impl<D: Device> Clock<D> {
    pub(super) fn new(device: D, call_time: Duration) -> Self {
        let start = Instant::START;
        Self {
            now: start,
            call_time,
            busy_until: start,
            free_until: start,
            next_tick: start + TICK,
            waits: Vec::new(),
            free_calls: (start, 0),
            device,
        }
    }

    /// Lets time pass until `time`, unless the device has events first. Says whether it got there.
    #[inline]
    pub(super) fn run_to(&mut self, time: Instant) -> bool {
        while !self.device.has_events() {
            if self.next_tick > time {
                self.now = time;
                return true;
            }
            self.tick();
        }
        false
    }

    #[inline(never)]
    fn tick(&mut self) {
        (self.now, self.next_tick) = (self.next_tick, self.next_tick + TICK);
        self.device.tick(self.now);
    }

    fn wait(&mut self, due: Instant, watch: Option<Watch>, waker: &Waker) -> Progress {
        let place = self.waits.iter().position(Option::is_none).unwrap_or_else(|| {
            self.waits.push(None);
            self.waits.len() - 1
        });
        self.waits[place] = Some(Wait { due, watch, met: None, waker: waker.clone() });
        self.free_until = self.free_until.min(due);
        Progress::Waiting(place)
    }

    /// Lets calls finish in place as far as `until`, but not past the turn of any other task.
    pub(super) fn allow_until(&mut self, until: Instant) {
        let open = self.waits.iter().flatten().filter(|wait| wait.met.is_none());
        let first_due = open.map(|wait| wait.due).min().unwrap_or(Instant::NEVER);
        let woken = self.waits.iter().flatten().filter(|wait| wait.met.is_some());
        self.free_until = if woken.count() > 1 { self.now } else { first_due.min(until) };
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
