//! The clock, and the calls that are waiting on it.

use std::{sync::Arc, task::Waker, time::Duration};

use boardbench_core::firmware::Woken;
use boardbench_hal::{
    Instant,
    nxt::{Condition, Error, MotorPort, MotorState, Reading, Reply, Request, SensorPort},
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
    /// What a call costs, in nanoseconds.
    call_nanos: u64,
    /// While the firmware is thinking, none of its other calls makes progress.
    pub busy_until: Instant,
    /// A call that is due before this may finish in place, since nothing else is due until then.
    free_until: Instant,
    /// Set when a task is woken, which another may do without any call.
    pub woken: Arc<Woken>,
    next_tick: Instant,
    /// A call that has been given up leaves its place empty.
    waits: Vec<Option<Wait>>,
    free_calls: (Instant, u32),
    /// The reply to a read that caused an event, and so has to finish as a call.
    already_read: Option<Reply>,
    pub device: D,
}

struct Wait {
    due: Instant,
    awaited: Awaited,
    /// Once the wait is over, whether its condition was met.
    met: Option<bool>,
    waker: Waker,
}

/// What a call waits for, and so what its reply will be.
enum Awaited {
    /// The time alone, which is also the reply.
    Time,
    /// The time that a request takes. Its reply is held back until then.
    Reply(Result<Reply, Error>),
    Condition(Watch),
}

struct Watch {
    condition: Condition,
    every: Duration,
    deadline: Instant,
}

/// How far a call has got.
#[derive(Clone, Copy)]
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

    /// Carries out a request. `reply` is valid only if the call has finished.
    fn begin(
        &mut self,
        request: &Request<'_>,
        is_single_task: bool,
        waker: &Waker,
        reply: &mut Result<Reply, Error>,
    ) -> Progress;

    /// Ends a wait if it is over, and then sets `reply`.
    fn finish(&mut self, place: usize, waker: &Waker, reply: &mut Result<Reply, Error>)
    -> Progress;

    fn cancel(&mut self, place: usize);

    /// Finishes a single task's read in place, if it can. This and the next are most of a program's
    /// calls, and their answers fit in a register.
    fn read_motor(&mut self, port: MotorPort) -> Option<MotorState>;

    fn read_sensor(&mut self, port: SensorPort) -> Option<Reading>;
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
        let (mut due, mut is_about_time) = (self.end_of_call(), true);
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
                return self.wait(
                    due.max(now + Duration::from_nanos(1)),
                    Awaited::Condition(watch),
                    waker,
                );
            }
            _ => {
                *reply =
                    self.already_read.take().map_or_else(|| self.device.serve(now, request), Ok);
                is_about_time = false;
                if let Request::Note(_) = request {
                    due = now;
                }
            }
        }
        if due == now {
            self.count_free_call();
            if self.is_hung() {
                return Progress::Refused;
            }
        } else if !(is_single_task && self.is_free_until(due) && self.run_to(due)) {
            let awaited = if is_about_time { Awaited::Time } else { Awaited::Reply(reply.clone()) };
            return self.wait(due, awaited, waker);
        }
        if is_about_time {
            *reply = Ok(Reply::Time(due));
        }
        Progress::Finished
    }

    fn finish(
        &mut self,
        place: usize,
        waker: &Waker,
        reply: &mut Result<Reply, Error>,
    ) -> Progress {
        let wait = self.waits[place].as_mut().expect("a call keeps its place until it ends");
        let Some(met) = wait.met else {
            wait.waker.clone_from(waker);
            return Progress::Waiting(place);
        };
        *reply = match &wait.awaited {
            Awaited::Time => Ok(Reply::Time(self.now)),
            Awaited::Reply(held) => held.clone(),
            Awaited::Condition(_) => Ok(Reply::Met(met)),
        };
        self.cancel(place);
        Progress::Finished
    }

    fn cancel(&mut self, place: usize) {
        self.waits[place] = None;
    }

    fn read_motor(&mut self, port: MotorPort) -> Option<MotorState> {
        let Reply::Motor(state) = self.read_in_place(Request::ReadMotor(port))? else {
            return None;
        };
        Some(state)
    }

    fn read_sensor(&mut self, port: SensorPort) -> Option<Reading> {
        let Reply::Sensor(reading) = self.read_in_place(Request::ReadSensor(port))? else {
            return None;
        };
        Some(reading)
    }
}

impl<D: Device> Clock<D> {
    pub(super) fn new(device: D, call_time: Duration) -> Self {
        let start = Instant::START;
        Self {
            now: start,
            call_nanos: call_time.as_nanos() as u64,
            busy_until: start,
            free_until: start,
            woken: Arc::default(),
            next_tick: start + TICK,
            waits: Vec::new(),
            free_calls: (start, 0),
            already_read: None,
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

    pub(super) fn call_time(&self) -> Duration {
        Duration::from_nanos(self.call_nanos)
    }

    /// Serves a read, and moves on to its end if no tick, task or event comes first. Otherwise the
    /// firmware makes it as a call at once.
    #[inline(always)]
    fn read_in_place(&mut self, request: Request<'_>) -> Option<Reply> {
        let (now, due) = (self.now, self.end_of_call());
        if now < self.busy_until
            || due >= self.next_tick
            || !self.is_free_until(due)
            || self.device.has_events()
        {
            return None;
        }
        let reply = self.device.serve(now, &request).ok()?;
        if self.device.has_events() {
            self.already_read = Some(reply);
            return None;
        }
        if due == now {
            self.count_free_call();
        }
        self.now = due;
        Some(reply).filter(|_| !self.is_hung())
    }

    /// Whether no other task needs a turn until after `time`.
    #[inline]
    fn is_free_until(&self, time: Instant) -> bool {
        time < self.free_until && !self.woken.is_set()
    }

    #[inline]
    fn end_of_call(&self) -> Instant {
        Instant::from_nanos(self.now.nanos().saturating_add(self.call_nanos))
    }

    #[inline]
    fn count_free_call(&mut self) {
        let (at, count) = self.free_calls;
        self.free_calls = (self.now, if at == self.now { count + 1 } else { 1 });
    }

    #[inline(never)]
    fn tick(&mut self) {
        (self.now, self.next_tick) = (self.next_tick, self.next_tick + TICK);
        self.device.tick(self.now);
    }

    #[inline(never)]
    fn wait(&mut self, due: Instant, awaited: Awaited, waker: &Waker) -> Progress {
        let place = self.waits.iter().position(Option::is_none).unwrap_or_else(|| {
            self.waits.push(None);
            self.waits.len() - 1
        });
        self.waits[place] = Some(Wait { due, awaited, met: None, waker: waker.clone() });
        self.free_until = self.free_until.min(due);
        Progress::Waiting(place)
    }

    /// Lets calls finish in place as far as `until`, but not past the turn of any other task.
    pub(super) fn allow_until(&mut self, until: Instant) {
        let woken = self.waits.iter().flatten().filter(|wait| wait.met.is_some());
        self.free_until = if woken.count() > 1 { self.now } else { self.first_due().min(until) };
    }

    #[inline]
    pub(super) fn is_hung(&self) -> bool {
        self.free_calls.1 > FREE_CALLS_MAX
    }

    #[inline]
    pub(super) fn next_due(&self) -> Instant {
        self.first_due().max(self.busy_until)
    }

    /// When the earliest open wait is due.
    #[inline]
    fn first_due(&self) -> Instant {
        let open = self.waits.iter().flatten().filter(|wait| wait.met.is_none());
        open.map(|wait| wait.due).min().unwrap_or(Instant::NEVER)
    }

    /// Checks the waits that are due, and wakes those that are over.
    #[inline]
    pub(super) fn serve_due(&mut self) {
        let now = self.now;
        for wait in
            self.waits.iter_mut().flatten().filter(|wait| wait.met.is_none() && wait.due <= now)
        {
            let Awaited::Condition(watch) = &wait.awaited else {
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
