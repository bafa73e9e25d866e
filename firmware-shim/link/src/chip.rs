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
use embedded_hal::digital::{ErrorType, PinState};

/// The state of the processor, which all handles on it share.
#[derive(Debug, Default)]
pub struct Chip {
    /// How long it takes to read or write one pin.
    pub pin_time: Duration,
    /// `pin_time` in nanoseconds, which are cheaper to add at every call.
    pin_nanos: u64,
    /// The firmware's own clock.
    pub now: Cell<Instant>,
    /// The earliest time at which one of the firmware's waits ends.
    pub next_due: Cell<Instant>,
    /// A bit for each button whose contact was closed at the last `await`.
    pub contacts: Cell<u8>,
    /// When the main program's `spend` ends.
    busy_until: Cell<Instant>,
    levels: Cell<u32>,
}

impl Chip {
    /// A processor at power-up, with every pin low.
    pub fn new(pin_time: Duration) -> Self {
        Self { pin_time, pin_nanos: nanos(pin_time), ..Self::default() }
    }
}

/// A handle on a chip, and on its connection to the simulated world.
pub trait Socket: Clone {
    /// The processor's state.
    fn chip(&self) -> &Chip;

    /// Sets the output pins. `levels` has eight bits for red, eight for green, and then the
    /// address.
    fn drive(&self, at: Instant, levels: u32);

    /// Registers a waker, which is woken before the firmware is next polled.
    fn keep(&self, waker: &Waker);

    /// Notes a HAL call, so that firmware that never awaits can be detected.
    fn count_call(&self) {}
}

/// Makes the pins and the processor that firmware is given.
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

#[inline]
fn nanos(time: Duration) -> u64 {
    (Instant::START + time).nanos()
}

#[inline]
fn after(time: Instant, nanos: u64) -> Instant {
    Instant::from_nanos(time.nanos().saturating_add(nanos))
}

/// Counts a HAL call, advances the firmware's clock by the time that it takes, and returns the new
/// time.
#[inline]
fn call(socket: &impl Socket, nanos: u64) -> Instant {
    socket.count_call();
    let now = &socket.chip().now;
    now.set(after(now.get(), nanos));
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
        let now = call(&self.socket, chip.pin_nanos);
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

    #[inline]
    fn set_state(&mut self, state: PinState) -> Result<(), Infallible> {
        self.write(self.bit * u32::from(state == PinState::High))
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
        call(&self.socket, chip.pin_nanos);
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
    #[inline]
    fn wait(&self, nanos: u64) -> impl Future<Output = ()> {
        let chip = self.0.chip();
        let due = after(self.now(), nanos.max(chip.pin_nanos));
        poll_fn(move |context| self.poll_until(due.max(chip.busy_until.get()), context))
    }
}

impl<S: Socket> DelayNs for Processor<S> {
    async fn delay_ns(&mut self, nanos: u32) {
        self.wait(nanos.into()).await;
    }
}

impl<S: Socket> Cpu for Processor<S> {
    #[inline]
    fn now(&self) -> Instant {
        call(&self.0, 0)
    }

    #[inline]
    fn busy_wait(&self, time: Duration) {
        call(&self.0, nanos(time));
    }

    async fn spend(&self, work: Duration) {
        let busy_until = &self.0.chip().busy_until;
        busy_until.set(busy_until.get().max(self.now()) + work);
        self.wait(0).await;
    }

    async fn every<E>(&self, period: Duration, mut handler: impl FnMut() -> Result<(), E>) -> E {
        let chip = self.0.chip();
        let period = nanos(period).max(chip.pin_nanos);
        let mut due = after(self.now(), period);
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
            due = after(due, period).max(after(self.now(), 1));
        }
    }
}
