//! Taking turns between the firmware and its world.

use std::{
    cell::{Ref, RefCell, RefMut},
    rc::Rc,
    sync::Arc,
    task::{Poll, Waker},
    time::Duration,
};

use boardbench_hal::Instant;
use boardbench_rig::nxt::PASS;

use super::{SimulatedBrick, World, clock::Clock};
use crate::firmware::{self, Firmware, Woken};

/// What a task that only yields is charged, at the least.
const YIELD_TIME_MIN: Duration = Duration::from_micros(1);

pub(crate) struct Runner<W> {
    firmware: Option<Firmware>,
    clock: Rc<RefCell<Clock<W>>>,
    next_pass: Instant,
    /// When the firmware next runs even if none of its calls has ended.
    next_poll: Instant,
    woken: Arc<Woken>,
    waker: Waker,
}

impl<W: World + 'static> Runner<W> {
    /// `start` gives the firmware, and anything else that the caller wants to keep of it.
    pub(crate) fn new<T>(
        world: W,
        call_time: Duration,
        start: impl FnOnce(SimulatedBrick) -> (Firmware, T),
    ) -> (Self, T) {
        let clock = Rc::new(RefCell::new(Clock::new(world, call_time)));
        let (firmware, kept) = start(SimulatedBrick::new(clock.clone()));
        let woken = Arc::new(Woken::default());
        let runner = Self {
            firmware: Some(firmware),
            clock,
            next_pass: Instant::START + PASS,
            next_poll: Instant::START,
            waker: woken.clone().into(),
            woken,
        };
        (runner, kept)
    }

    pub(crate) fn now(&self) -> Instant {
        self.clock.borrow().now
    }

    pub(crate) fn world(&self) -> Ref<'_, W> {
        Ref::map(self.clock.borrow(), |clock| &clock.world)
    }

    pub(crate) fn world_mut(&mut self) -> RefMut<'_, W> {
        RefMut::map(self.clock.borrow_mut(), |clock| &mut clock.world)
    }

    /// The firmware gets no turn before then.
    pub(crate) fn hold_until(&mut self, time: Instant) {
        let busy_until = &mut self.clock.borrow_mut().busy_until;
        *busy_until = time.max(*busy_until);
    }

    /// Runs until `until`, or until the world has news.
    pub(crate) fn advance(&mut self, until: Instant) {
        while self.run_world(until) {
            self.run_firmware();
        }
    }

    /// Says whether it stopped because the firmware can go on.
    #[inline]
    fn run_world(&mut self, until: Instant) -> bool {
        let clock = &mut *self.clock.borrow_mut();
        let mut due = clock.next_due().min(self.next_poll);
        while !clock.world.has_news() {
            if self.next_pass <= due.min(until) {
                clock.now = self.next_pass;
                self.next_pass = self.next_pass + PASS;
                clock.world.pass(clock.now);
                clock.scan_keys();
            } else if due <= until {
                clock.now = due;
                clock.serve_due();
                if self.woken.take() || due == self.next_poll {
                    return true;
                }
                due = clock.next_due().min(self.next_poll);
            } else {
                clock.now = until;
                break;
            }
        }
        false
    }

    #[inline]
    fn run_firmware(&mut self) {
        self.next_poll = Instant::NEVER;
        let Some(firmware) = &mut self.firmware else { return };
        let result = match firmware::poll(firmware, &self.waker) {
            Poll::Ready(result) => result,
            Poll::Pending => {
                let clock = self.clock.borrow();
                if self.woken.take() {
                    self.next_poll =
                        (clock.now + clock.call_time.max(YIELD_TIME_MIN)).max(clock.busy_until);
                }
                if !clock.is_hung() {
                    return;
                }
                Err("it loops on calls that take no time, such as `note`".to_owned())
            }
        };
        self.firmware = None;
        let clock = &mut *self.clock.borrow_mut();
        clock.busy_until = clock.now;
        clock.world.program_ended(clock.now, result);
    }
}
