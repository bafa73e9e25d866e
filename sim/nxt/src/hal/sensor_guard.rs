//! Ending firmware that sets a port to a kind of sensor which is not plugged in there.

use std::{cell::Cell, future::poll_fn, rc::Rc, task::Poll};

use boardbench_core::firmware::{Firmware, FirmwareError};
use boardbench_hal::nxt::{SensorKind, SensorPort};

type Check = dyn Fn(SensorPort, SensorKind) -> Result<(), FirmwareError>;

/// The HAL's errors carry no text and firmware may ignore them, so a refused call never returns,
/// and the firmware is ended from outside.
pub(super) struct SensorGuard {
    check: Box<Check>,
    refusal: Cell<Option<FirmwareError>>,
}

impl SensorGuard {
    pub(super) fn new(check: Box<Check>) -> Rc<Self> {
        Rc::new(Self { check, refusal: Cell::new(None) })
    }

    pub(super) fn refuses(&self, port: SensorPort, kind: SensorKind) -> bool {
        let Err(error) = (self.check)(port, kind) else { return false };
        self.refusal.set(Some(error));
        true
    }

    pub(super) fn watch(self: Rc<Self>, mut firmware: Firmware) -> Firmware {
        Box::pin(poll_fn(move |context| {
            let polled = firmware.as_mut().poll(context);
            self.refusal.take().map_or(polled, |error| Poll::Ready(Err(error)))
        }))
    }
}
