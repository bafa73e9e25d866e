//! The console's HAL, simulated.
//!
//! Between two `await`s firmware runs ahead of the world, on a clock of its own. Its writes wait
//! in a queue until the world's time reaches them.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    convert::Infallible,
    future::poll_fn,
    rc::Rc,
    task::{Context, Poll, Waker},
    time::Duration,
};

use boardbench_hal::{
    Instant,
    console::{Console, Cpu, DelayNs, InputPin, Matrix, OutputPin},
};
use embedded_hal::digital::ErrorType;

use super::pins::{self, Pins};

/// Calls of the HAL that firmware may make without giving way.
const CALLS_MAX: u32 = 100_000;

/// What firmware on the simulated console is given.
pub type SimulatedConsole = Console<SimulatedOutput, SimulatedInput, SimulatedCpu>;

pub(super) struct Chip {
    pub pin_time: Duration,
    /// The firmware's own clock.
    pub now: Cell<Instant>,
    /// The first moment that any of its waits ends.
    pub next_due: Cell<Instant>,
    /// When the main program's `spend` ends.
    busy_until: Cell<Instant>,
    pub contacts: Cell<u8>,
    levels: Cell<u32>,
    pub writes: RefCell<VecDeque<(Instant, Pins)>>,
    pub calls: Cell<u32>,
    pub waker: Waker,
    /// Those of combinators that poll only what was woken.
    pub other_wakers: RefCell<Vec<Waker>>,
}

impl Chip {
    pub(super) fn new(pin_time: Duration, waker: Waker) -> Self {
        Self {
            pin_time,
            now: Cell::default(),
            next_due: Cell::default(),
            busy_until: Cell::default(),
            contacts: Cell::default(),
            levels: Cell::default(),
            writes: RefCell::default(),
            calls: Cell::default(),
            waker,
            other_wakers: RefCell::default(),
        }
    }

    pub(super) fn console(self: &Rc<Self>) -> SimulatedConsole {
        let output = |first: u8| {
            move |index| SimulatedOutput { chip: self.clone(), bit: 1 << (first + index as u8) }
        };
        Console {
            matrix: Matrix {
                red: std::array::from_fn(output(pins::RED.start)),
                green: std::array::from_fn(output(pins::GREEN.start)),
                address: std::array::from_fn(output(pins::ADDRESS.start)),
            },
            buttons: std::array::from_fn(|n| SimulatedInput { chip: self.clone(), bit: 1 << n }),
            cpu: SimulatedCpu(self.clone()),
        }
    }

    pub(super) fn is_hung(&self) -> bool {
        self.calls.get() > CALLS_MAX
    }

    #[inline]
    fn call(&self, takes: Duration) -> Instant {
        self.calls.set(self.calls.get().saturating_add(1));
        if self.is_hung() {
            // The only way out of a loop that never awaits.
            std::panic::resume_unwind(Box::new(()));
        }
        self.now.set(self.now.get() + takes);
        self.now.get()
    }

    #[inline]
    fn poll_until(&self, due: Instant, context: &Context<'_>) -> Poll<()> {
        if self.now.get() >= due {
            return Poll::Ready(());
        }
        self.next_due.set(self.next_due.get().min(due));
        if !context.waker().will_wake(&self.waker) {
            self.other_wakers.borrow_mut().push(context.waker().clone());
        }
        Poll::Pending
    }

    /// A wait of the main program, which takes at least as long as any other call.
    async fn wait(&self, time: Duration) {
        let due = self.call(Duration::ZERO) + time.max(self.pin_time);
        poll_fn(|context| self.poll_until(due.max(self.busy_until.get()), context)).await;
    }
}

/// A column or address pin of the simulated console.
pub struct SimulatedOutput {
    chip: Rc<Chip>,
    bit: u32,
}

impl SimulatedOutput {
    #[inline]
    fn write(&self, bits: u32) -> Result<(), Infallible> {
        let now = self.chip.call(self.chip.pin_time);
        let levels = self.chip.levels.get() & !self.bit | bits;
        if self.chip.levels.replace(levels) != levels {
            self.chip.writes.borrow_mut().push_back((now, Pins(levels)));
        }
        Ok(())
    }
}

impl ErrorType for SimulatedOutput {
    type Error = Infallible;
}

impl OutputPin for SimulatedOutput {
    #[inline]
    fn set_low(&mut self) -> Result<(), Infallible> {
        self.write(0)
    }

    #[inline]
    fn set_high(&mut self) -> Result<(), Infallible> {
        self.write(self.bit)
    }
}

/// A button's pin on the simulated console. It has the level that it had at the last `await`.
pub struct SimulatedInput {
    chip: Rc<Chip>,
    bit: u8,
}

impl ErrorType for SimulatedInput {
    type Error = Infallible;
}

impl InputPin for SimulatedInput {
    #[inline]
    fn is_high(&mut self) -> Result<bool, Infallible> {
        self.is_low().map(|low| !low)
    }

    #[inline]
    fn is_low(&mut self) -> Result<bool, Infallible> {
        self.chip.call(self.chip.pin_time);
        Ok(self.chip.contacts.get() & self.bit != 0)
    }
}

/// The simulated console's processor.
#[derive(Clone)]
pub struct SimulatedCpu(Rc<Chip>);

impl DelayNs for SimulatedCpu {
    async fn delay_ns(&mut self, nanos: u32) {
        self.0.wait(Duration::from_nanos(nanos.into())).await;
    }
}

impl Cpu for SimulatedCpu {
    #[inline]
    fn now(&self) -> Instant {
        self.0.call(Duration::ZERO)
    }

    #[inline]
    fn busy_wait(&self, time: Duration) {
        self.0.call(time);
    }

    async fn spend(&self, work: Duration) {
        self.0.busy_until.set(self.0.busy_until.get().max(self.now()) + work);
        self.0.wait(Duration::ZERO).await;
    }

    async fn every<E>(&self, period: Duration, mut handler: impl FnMut() -> Result<(), E>) -> E {
        let (chip, period) = (&self.0, period.max(self.0.pin_time));
        let mut due = self.now() + period;
        loop {
            poll_fn(|context| chip.poll_until(due, context)).await;
            let start = self.now();
            if let Err(error) = handler() {
                return error;
            }
            if chip.busy_until.get() > start {
                chip.busy_until.set(chip.busy_until.get() + (self.now() - start));
            }
            // As on an AVR, a late interrupt waits one instruction, and the ones behind it are lost.
            due = (due + period).max(self.now() + Duration::from_nanos(1));
        }
    }
}
