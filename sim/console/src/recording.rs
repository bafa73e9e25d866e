//! The console's channels. Only the pins are kept; the light is worked out from them again.

use std::ops::Range;

use boardbench_core::{Layout, Recording, Signals, Tape};
use boardbench_hal::Instant;
use serde::{Deserialize, Serialize};

use crate::{
    machine::{ConsoleSettings, Fault, Matrix},
    pins::{NAMES, Pins},
};

pub(crate) const PINS: usize = 0;
/// A text: the active faults, as JSON.
const FAULTS: usize = 1;
/// Longer than any eye remembers.
const REPLAYED_NANOS: u64 = 200_000_000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ConsoleLayout {
    pub hardware: ConsoleSettings,
    pub unknown_columns: u8,
    /// A power of ten that no two changes of a pin are closer than.
    pub tick_nanos: u64,
}

impl Layout for ConsoleLayout {
    fn to_json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    fn signals(&self) -> Signals {
        Signals {
            tick_nanos: self.tick_nanos,
            wires: &NAMES,
            wire_channel: PINS,
            levels,
            reals: Vec::new(),
        }
    }
}

pub(crate) fn sample(
    tape: &mut Tape,
    pins: impl Iterator<Item = (Instant, Pins)>,
    faults: impl Iterator<Item = (Instant, Vec<Fault>)>,
) {
    pins.for_each(|(time, pins)| tape.set(PINS, time.nanos(), pins.0.into()));
    for (time, faults) in faults {
        tape.set_text(FAULTS, time.nanos(), &serde_json::json!(faults).to_string());
    }
}

/// A recorded console.
#[derive(Clone, Copy)]
pub struct ConsoleReplay<'a> {
    layout: &'a ConsoleLayout,
    tape: &'a Tape,
}

/// A console at one moment. Dots count by rows from the top left, and have a red and a green light
/// in mcd.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ConsoleFrame {
    /// As the eye has them, flicker and all.
    pub seen: [[f32; 2]; 64],
    /// As they really shine.
    pub shining: [[f32; 2]; 64],
    /// A bit for each of [`ConsoleReplay::PINS`] that is high.
    pub levels: u32,
}

impl<'a> ConsoleReplay<'a> {
    /// The machine in a recording, if that is a console.
    pub fn of(recording: &'a Recording) -> Option<Self> {
        Some(Self { layout: recording.layout()?, tape: recording.tape() })
    }

    /// The pins' names, by bit. A pressed button is low.
    pub const PINS: [&'static str; 25] = NAMES;

    /// A bit for each column that a trace does not have.
    pub fn unknown_columns(self) -> u8 {
        self.layout.unknown_columns
    }

    /// The light of a red LED at its rated current, in mcd.
    pub fn rated_light(self) -> f32 {
        self.layout.hardware.red.intensity.0 as f32
    }

    /// The machine at any moment.
    pub fn frame(self, time: Instant) -> ConsoleFrame {
        let span = time.nanos().saturating_sub(REPLAYED_NANOS)..time.nanos().saturating_add(1);
        let faults =
            self.tape.changes(FAULTS, span.clone()).into_iter().map(|(nanos, _)| (nanos, None));
        let pins = self
            .tape
            .changes(PINS, span.clone())
            .into_iter()
            .map(|(nanos, pins)| (nanos, Some(Pins(pins as u32))));
        let mut changes = Vec::from_iter(faults.chain(pins));
        changes.sort_by_key(|&(nanos, _)| nanos);
        let mut matrix = Matrix::new(&self.layout.hardware, self.layout.unknown_columns);
        let replayed = |nanos: u64| Instant::from_nanos(nanos - span.start);
        for (nanos, pins) in changes {
            match pins {
                Some(pins) => matrix.drive(replayed(nanos), pins.lines()),
                None => {
                    let faults: Result<Vec<Fault>, _> =
                        serde_json::from_str(self.tape.text(FAULTS, nanos));
                    matrix.set_faults(replayed(nanos), &faults.unwrap_or_default());
                }
            }
        }
        let [seen, shining] = matrix.glance(replayed(time.nanos()));
        ConsoleFrame { seen, shining, levels: levels(self.tape.value(PINS, time.nanos())) }
    }

    /// The pins' levels at the start of a span, and at each change within it.
    pub fn levels(self, span: Range<Instant>) -> Vec<(Instant, u32)> {
        let changes = self.tape.changes(PINS, span.start.nanos()..span.end.nanos());
        changes
            .into_iter()
            .map(|(nanos, pins)| (Instant::from_nanos(nanos), levels(pins)))
            .collect()
    }
}

pub(crate) fn levels(pins: i64) -> u32 {
    Pins(pins as u32).with_buttons_inverted().0
}
