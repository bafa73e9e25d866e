//! The console's processor and its timing, the same inside the simulator and on a controller.
//!
//! Between two `await`s, firmware runs ahead of the simulated world on its own clock.
//!
//! This module is for the simulator, and may change in any release.

use core::{
    cell::Cell,
    convert::Infallible,
    future::poll_fn,
    task::{Context, Poll, Waker},
    time::Duration,
};

use boardbench_hal::{
    Instant,
    console::{Console, Cpu, DelayNs, InputPin, Matrix, OutputPin},
};
use embedded_hal::digital::ErrorType;

#[derive(Debug, Default)]
pub struct Chip {
    pub pin_time: Duration,
    /// The firmware's own clock.
    pub now: Cell<Instant>,
    /// The earliest time at which one of the firmware's waits ends.
    pub next_due: Cell<Instant>,
    pub contacts: Cell<u8>,
    /// When the main program's `spend` ends.
    busy_until: Cell<Instant>,
    levels: Cell<u32>,
}

impl Chip {
    pub fn new(pin_time: Duration) -> Self {
        Self { pin_time, ..Self::default() }
    }
}

/// A handle on a chip, and on its connection to the simulated world.
pub trait Socket: Clone {
    fn chip(&self) -> &Chip;

    /// Sets the output pins. `levels` has eight bits for red, eight for green, and then the
    /// address.
    fn drive(&self, at: Instant, levels: u32);

    /// Registers a waker, which is woken before the firmware is next polled.
    fn keep(&self, waker: &Waker);

    fn count_call(&self) {}
}

pub fn console<S: Socket>(socket: &S) -> Console<Output<S>, Input<S>, Processor<S>> {
    let output = |first: usize| {
        move |index: usize| Output { socket: socket.clone(), bit: 1_u32 << (first + index) }
    };
    Console {
        matrix: Matrix {
            red: core::array::from_fn(output(0)),
            green: core::array::from_fn(output(8)),
            address: core::array::from_fn(output(16)),
        },
        buttons: core::array::from_fn(|n| Input { socket: socket.clone(), bit: 1 << n }),
        cpu: Processor(socket.clone()),
    }
}

/// Counts a HAL call, advances the firmware's clock by the time that it takes, and returns the new
/// time.
#[inline]
fn call(socket: &impl Socket, takes: Duration) -> Instant {
    socket.count_call();
    let now = &socket.chip().now;
    now.set(now.get() + takes);
    now.get()
}

/// A column or address pin.
pub struct Output<S> {
    socket: S,
    bit: u32,
}

impl<S: Socket> Output<S> {
    #[inline]
    fn write(&self, bits: u32) -> Result<(), Infallible> {
        let chip = self.socket.chip();
        let now = call(&self.socket, chip.pin_time);
        let levels = chip.levels.get() & !self.bit | bits;
        if chip.levels.replace(levels) != levels {
            self.socket.drive(now, levels);
        }
        Ok(())
    }
}

impl<S> ErrorType for Output<S> {
    type Error = Infallible;
}

impl<S: Socket> OutputPin for Output<S> {
    #[inline]
    fn set_low(&mut self) -> Result<(), Infallible> {
        self.write(0)
    }

    #[inline]
    fn set_high(&mut self) -> Result<(), Infallible> {
        self.write(self.bit)
    }
}

/// A button's pin. It has the level that it had at the last `await`.
pub struct Input<S> {
    socket: S,
    bit: u8,
}

impl<S> ErrorType for Input<S> {
    type Error = Infallible;
}

impl<S: Socket> InputPin for Input<S> {
    #[inline]
    fn is_high(&mut self) -> Result<bool, Infallible> {
        self.is_low().map(|low| !low)
    }

    #[inline]
    fn is_low(&mut self) -> Result<bool, Infallible> {
        let chip = self.socket.chip();
        call(&self.socket, chip.pin_time);
        Ok(chip.contacts.get() & self.bit != 0)
    }
}

/// The processor.
#[derive(Clone)]
pub struct Processor<S>(S);

impl<S: Socket> Processor<S> {
    #[inline]
    fn poll_until(&self, due: Instant, context: &Context<'_>) -> Poll<()> {
        let chip = self.0.chip();
        if chip.now.get() >= due {
            return Poll::Ready(());
        }
        chip.next_due.set(chip.next_due.get().min(due));
        self.0.keep(context.waker());
        Poll::Pending
    }

    /// Waits in the main program. A wait takes at least as long as any other call.
    async fn wait(&self, time: Duration) {
        let chip = self.0.chip();
        let due = self.now() + time.max(chip.pin_time);
        poll_fn(|context| self.poll_until(due.max(chip.busy_until.get()), context)).await;
    }
}

impl<S: Socket> DelayNs for Processor<S> {
    async fn delay_ns(&mut self, nanos: u32) {
        self.wait(Duration::from_nanos(nanos.into())).await;
    }
}

impl<S: Socket> Cpu for Processor<S> {
    #[inline]
    fn now(&self) -> Instant {
        call(&self.0, Duration::ZERO)
    }

    #[inline]
    fn busy_wait(&self, time: Duration) {
        call(&self.0, time);
    }

    async fn spend(&self, work: Duration) {
        let busy_until = &self.0.chip().busy_until;
        busy_until.set(busy_until.get().max(self.now()) + work);
        self.wait(Duration::ZERO).await;
    }

    async fn every<E>(&self, period: Duration, mut handler: impl FnMut() -> Result<(), E>) -> E {
        let chip = self.0.chip();
        let period = period.max(chip.pin_time);
        let mut due = self.now() + period;
        loop {
            poll_fn(|context| self.poll_until(due, context)).await;
            let start = self.now();
            if let Err(error) = handler() {
                return error;
            }
            if chip.busy_until.get() > start {
                chip.busy_until.set(chip.busy_until.get() + (self.now() - start));
            }
            // As on an AVR, a late interrupt runs after one more instruction, and any others that
            // fell due meanwhile are lost.
            due = (due + period).max(self.now() + Duration::from_nanos(1));
        }
    }
}
