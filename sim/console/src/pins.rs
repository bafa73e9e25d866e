//! The console's pins as bits of one word, and whatever drives them.

use std::ops::Range;

use boardbench_core::firmware::FirmwareError;
use boardbench_hal::Instant;

use crate::machine::Lines;

pub(crate) const RED: Range<u8> = 0..8;
pub(crate) const GREEN: Range<u8> = 8..16;
pub(crate) const ADDRESS: Range<u8> = 16..19;
pub(crate) const BUTTONS: Range<u8> = 19..25;

/// The name of each pin, by bit. A pin map uses the same names.
#[rustfmt::skip]
pub(crate) const NAMES: [&str; 25] = [
    "red0", "red1", "red2", "red3",
    "red4", "red5", "red6", "red7",
    "green0", "green1", "green2", "green3",
    "green4", "green5", "green6", "green7",
    "a0", "a1", "a2",
    "up", "down", "left", "right", "set", "reset",
];

/// A bit for each of [`NAMES`]. A button's bit is set while its contact is closed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Pins(pub u32);

impl Pins {
    /// The levels of a range of pins, shifted down to bit 0.
    #[inline]
    pub(crate) fn group(self, bits: Range<u8>) -> u8 {
        (self.0 >> bits.start & ((1 << bits.len()) - 1)) as u8
    }

    #[inline]
    pub(crate) fn lines(self) -> Lines {
        Lines { red: self.group(RED), green: self.group(GREEN), address: self.group(ADDRESS) }
    }

    /// Adds the buttons that have a bit in `closed`.
    pub(crate) fn with_contacts(self, closed: u8) -> Self {
        Self(self.0 | u32::from(closed) << BUTTONS.start)
    }

    /// Converts between closed contacts and pin levels, since a pressed button reads low.
    pub(crate) fn with_buttons_inverted(self) -> Self {
        Self(self.0 ^ ((1 << BUTTONS.len()) - 1) << BUTTONS.start)
    }
}

/// The levels that the pins have from a moment on.
pub(crate) type PinChange = (Instant, Pins);

/// Running firmware, or a trace of it.
pub(crate) trait Driver {
    /// When the next step is due.
    fn next_due(&self) -> Instant;

    /// Takes that step, and puts the changes that it makes to the pins in `writes`, which is empty.
    /// They may lie in the future, and the next step waits for the last of them. `contacts` has a
    /// bit for each closed button.
    fn step(&mut self, contacts: u8, writes: &mut Vec<PinChange>) -> Step;
}

/// The result of a driver's step.
pub(crate) enum Step {
    Running,
    ProgramEnded(Result<(), FirmwareError>),
    TraceEnded,
}
