//! Detects calibrations and missed pins, from where an axis really went and what the firmware read.

use boardbench_core::{Axis, EventKind};

#[derive(Debug)]
pub(super) struct PinTracker {
    axis: Axis,
    /// The latest pin that the switch was at.
    pin: Option<i32>,
    passed: bool,
    contact_read: bool,
    /// Whether the firmware has ever read this axis's sensor. If not, it does not go by the pins,
    /// and can neither miss one nor calibrate on one.
    is_in_use: bool,
}

impl PinTracker {
    pub(super) fn new(axis: Axis) -> Self {
        Self { axis, pin: None, passed: false, contact_read: false, is_in_use: false }
    }

    pub(super) fn sensor_read(&mut self) {
        self.is_in_use = true;
    }

    pub(super) fn contact_read(&mut self) {
        (self.contact_read, self.is_in_use) = (true, true);
    }

    pub(super) fn left(&mut self, pin: i32, passed: bool) {
        (self.pin, self.passed) = (Some(pin), passed);
    }

    /// Returns the events for reaching a pin. The previous pin is judged only now, since its
    /// contact reaches the firmware after a delay.
    pub(super) fn reached(
        &mut self,
        pin: i32,
        present: bool,
    ) -> impl Iterator<Item = EventKind> + use<> {
        let axis = self.axis;
        let missed = self.missed();
        let again = self.is_in_use && present && self.pin == Some(pin);
        *self = Self { pin: Some(pin), is_in_use: self.is_in_use, ..Self::new(axis) };
        let reached = present.then_some(EventKind::PinReached { axis, pin });
        [missed, reached, again.then_some(EventKind::Calibration { axis, pin })]
            .into_iter()
            .flatten()
    }

    /// Returns an event if the latest pin was passed without the firmware reading a contact.
    pub(super) fn missed(&self) -> Option<EventKind> {
        let pin = self.pin.filter(|_| self.is_in_use && self.passed && !self.contact_read)?;
        Some(EventKind::PinMissed { axis: self.axis, pin })
    }
}
