//! The console's HAL on a controller, which reports each change of its pins with its time.

use core::{
    cell::RefCell,
    fmt::Display,
    pin::pin,
    task::{Context, Poll, Waker},
    time::Duration,
};

use boardbench_hal::{Instant, console::Console};
use embedded_io::{Read, Write};

use super::{Device, Line};
use crate::{
    Rig, Start,
    chip::{self, Chip, Input, Output, Processor, Socket},
    message::{CALLS_MAX, ToDevice, ToHost},
};

/// Firmware that is pending without a deadline may have yielded, so it is polled again after this
/// long.
const YIELD_TIME: Duration = Duration::from_micros(100);

/// What firmware gets from [`Device::run_console`]. Use its parts through the HAL's traits, because
/// the names of their types may change.
pub type LinkedConsole<'a, S> =
    Console<Output<LinkedChip<'a, S>>, Input<LinkedChip<'a, S>>, Processor<LinkedChip<'a, S>>>;

pub struct LinkedChip<'a, S: Read + Write> {
    line: &'a RefCell<Line<S>>,
    chip: &'a Chip,
    wakers: &'a RefCell<heapless::Vec<Waker, CALLS_MAX>>,
}

impl<S: Read + Write> Device<S> {
    /// Runs firmware on the console, until it returns or the run ends. An error from the firmware
    /// is reported as the violation `firmware-fault`.
    ///
    /// ```
    /// use boardbench_hal::console::{DelayNs, OutputPin};
    ///
    /// # use embedded_io::{Read, Write};
    /// # fn play(device: &mut boardbench_link::Device<impl Read + Write>) {
    /// device.run_console(async |mut console| {
    ///     console.matrix.red[0].set_high()?;
    ///     console.cpu.delay_ms(500).await;
    ///     console.matrix.red[0].set_low()
    /// });
    /// # }
    /// ```
    pub fn run_console<E: Display>(
        &mut self,
        firmware: impl AsyncFnOnce(LinkedConsole<'_, S>) -> Result<(), E>,
    ) {
        let Some(Start { rig: Rig::Console { pin_time }, .. }) = self.start else {
            return self.fail("this is a console's firmware");
        };
        let (chip, wakers) = (Chip::new(Duration::from_nanos(pin_time.into())), RefCell::default());
        let socket = LinkedChip { line: &self.line, chip: &chip, wakers: &wakers };
        let mut firmware = pin!(firmware(chip::console(&socket)));
        let mut outcome = None;
        while socket.sleep().is_some() {
            if let Some(result) = outcome {
                return self.exit(result);
            }
            for waker in wakers.take() {
                waker.wake();
            }
            match firmware.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Pending if chip.next_due.get() < Instant::NEVER => {}
                Poll::Pending => chip.next_due.set(chip.now.get() + YIELD_TIME),
                Poll::Ready(result) => {
                    chip.next_due.set(chip.now.get());
                    outcome = Some(result);
                }
            }
        }
    }
}

impl<S: Read + Write> LinkedChip<'_, S> {
    /// Lets the simulated world catch up. Returns `None` once the run is over.
    fn sleep(&self) -> Option<()> {
        let due = self.chip.next_due.replace(Instant::NEVER).max(self.chip.now.get());
        let frame = self.line.borrow_mut().request_frame(&ToHost::Sleep(due))?;
        let ToDevice::Run { now, contacts } = frame.messages().next()?.ok()? else { return None };
        self.chip.now.set(now);
        self.chip.contacts.set(contacts);
        Some(())
    }
}

impl<S: Read + Write> Clone for LinkedChip<'_, S> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<S: Read + Write> Socket for LinkedChip<'_, S> {
    fn chip(&self) -> &Chip {
        self.chip
    }

    fn drive(&self, at: Instant, levels: u32) {
        self.line.borrow_mut().queue(&ToHost::Pins { at, levels });
    }

    fn keep(&self, waker: &Waker) {
        // If the list is full, the task is woken early and registers again.
        self.wakers.borrow_mut().push(waker.clone()).unwrap_or_else(Waker::wake);
    }
}
