//! Taking turns between the firmware and its device.

use std::{
    cell::{Ref, RefCell, RefMut},
    rc::Rc,
    task::{Poll, Waker},
    time::Duration,
};

use boardbench_core::firmware::{self, Firmware, FirmwareError};
use boardbench_hal::Instant;

use super::{Device, SimulatedBrick, clock::Clock, device::InWorld};
use crate::Controller;

/// What a task that only yields is charged, at the least.
const YIELD_TIME_MIN: Duration = Duration::from_micros(1);

#[derive(Debug, thiserror::Error)]
#[error("it loops on calls that take no time, such as `note`")]
struct Hang;

/// Runs a program that calls the HAL. On a simulated brick it is a [`Controller`].
pub struct Runner<D> {
    firmware: Option<Firmware>,
    clock: Rc<RefCell<Clock<D>>>,
    /// When the firmware next runs even if none of its calls has ended.
    next_poll: Instant,
    waker: Waker,
}

impl<D: Device + 'static> Runner<D> {
    /// `start` gives the firmware, and anything else that the caller wants to keep of it.
    pub fn new<T>(
        device: D,
        call_time: Duration,
        start: impl FnOnce(SimulatedBrick) -> (Firmware, T),
    ) -> (Self, T) {
        let clock = Rc::new(RefCell::new(Clock::new(device, call_time)));
        let (firmware, kept) = start(SimulatedBrick::new(clock.clone()));
        let waker = clock.borrow().woken.clone().into();
        let runner = Self { firmware: Some(firmware), clock, next_poll: Instant::START, waker };
        (runner, kept)
    }

    /// The program's clock.
    pub fn now(&self) -> Instant {
        self.clock.borrow().now
    }

    /// The device that answers the calls.
    pub fn device(&self) -> Ref<'_, D> {
        Ref::map(self.clock.borrow(), |clock| &clock.device)
    }

    /// That device, for changing it.
    pub fn device_mut(&mut self) -> RefMut<'_, D> {
        RefMut::map(self.clock.borrow_mut(), |clock| &mut clock.device)
    }

    /// Gives the firmware no turn before `time`.
    pub fn hold_until(&mut self, time: Instant) {
        let busy_until = &mut self.clock.borrow_mut().busy_until;
        *busy_until = time.max(*busy_until);
    }

    /// Runs until `until`, or until the device has events.
    pub fn advance(&mut self, until: Instant) {
        while self.run_device(until) {
            self.run_firmware(until);
        }
    }

    /// Runs the device alone. Returns true if it stopped because the firmware can go on.
    #[inline]
    fn run_device(&mut self, until: Instant) -> bool {
        let clock = &mut *self.clock.borrow_mut();
        loop {
            let due = clock.next_due().min(self.next_poll);
            if !clock.run_to(due.min(until)) || due > until {
                return false;
            }
            clock.serve_due();
            if clock.woken.take() || due == self.next_poll {
                return true;
            }
        }
    }

    #[inline]
    fn run_firmware(&mut self, until: Instant) {
        // A task that only yields has no wait that would keep the others from running ahead.
        let has_yielded = std::mem::replace(&mut self.next_poll, Instant::NEVER) != Instant::NEVER;
        self.clock.borrow_mut().allow_until(if has_yielded { Instant::START } else { until });
        let Some(firmware) = &mut self.firmware else { return };
        let result = match firmware::poll(firmware, &self.waker) {
            Poll::Ready(result) => result,
            Poll::Pending => {
                let clock = self.clock.borrow();
                if clock.woken.take() {
                    self.next_poll =
                        (clock.now + clock.call_time().max(YIELD_TIME_MIN)).max(clock.busy_until);
                }
                if !clock.is_hung() {
                    return;
                }
                Err(FirmwareError::stopped(Hang))
            }
        };
        self.firmware = None;
        let clock = &mut *self.clock.borrow_mut();
        clock.busy_until = clock.now;
        clock.device.program_ended(clock.now, result);
    }
}

impl<W: 'static, D: InWorld<W> + 'static> Controller<W> for Runner<D> {
    fn now(&self) -> Instant {
        Runner::now(self)
    }

    fn advance(&mut self, until: Instant) {
        Runner::advance(self, until);
    }

    fn world(&self) -> Ref<'_, W> {
        Ref::map(self.device(), D::world)
    }

    fn world_mut(&mut self) -> RefMut<'_, W> {
        RefMut::map(self.device_mut(), D::world_mut)
    }
}
