//! What a recording of a brick holds besides its events: the motors, the screen and the program.

use std::ops::Range;

use boardbench_core::{Layout, Recording, Signals, Tape};
use boardbench_hal::{Instant, nxt::SCREEN_HEIGHT};
use boardbench_nxt::{Globals, ProgramReplay, Screen};
use serde::{Deserialize, Serialize};

/// The name of each channel from 1 on. Channel 0 is for wires, of which there are none.
const CHANNELS: [&str; 6] = ["power_a", "power_b", "power_c", "angle_a", "angle_b", "angle_c"];
const POWERS: usize = 1;
const ANGLES: usize = 4;

#[derive(Serialize, Deserialize)]
pub(crate) struct BrickLayout {
    /// The globals, if the firmware is a ROBOTC program.
    pub globals: Option<Globals>,
}

impl Layout for BrickLayout {
    fn to_json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    fn signals(&self) -> Signals {
        let reals =
            CHANNELS.into_iter().zip(1..).map(|(name, channel)| (name, (channel, 1.0))).collect();
        Signals { tick_nanos: 1_000_000, wires: Vec::new(), wire_channel: 0, levels: |_| 0, reals }
    }
}

pub(crate) fn sample(tape: &mut Tape, now: Instant, powers: [i8; 3], angles: [i32; 3]) {
    for (channel, value) in (POWERS..).zip(powers.map(i32::from).into_iter().chain(angles)) {
        tape.set(channel, now.nanos(), value.into());
    }
}

/// A recorded brick. Its motors A, B and C are numbered from 0.
#[derive(Clone, Copy)]
pub struct BrickReplay<'a> {
    globals: Option<&'a Globals>,
    tape: &'a Tape,
}

impl<'a> BrickReplay<'a> {
    /// Returns the brick in a recording, or `None` if the recording is of another rig.
    pub fn of(recording: &'a Recording) -> Option<Self> {
        let BrickLayout { globals } = recording.layout()?;
        Some(Self { globals: globals.as_ref(), tape: recording.tape() })
    }

    /// A motor's power at the start of a span and at each change, as seconds and per cent.
    pub fn power(self, motor: usize, span: Range<Instant>) -> Vec<[f64; 2]> {
        self.changes(POWERS + motor, span)
    }

    /// The same for its angle, in degrees.
    pub fn angle(self, motor: usize, span: Range<Instant>) -> Vec<[f64; 2]> {
        self.changes(ANGLES + motor, span)
    }

    /// The screen from the bottom up, with a bit for each dark pixel from the left.
    pub fn screen(self, time: Instant) -> [u128; SCREEN_HEIGHT] {
        Screen::recorded(self.tape, time)
    }

    /// Its ROBOTC program, if that was its firmware.
    pub fn program(self) -> Option<ProgramReplay<'a>> {
        Some(self.globals?.on(self.tape))
    }

    fn changes(self, channel: usize, span: Range<Instant>) -> Vec<[f64; 2]> {
        let changes = self.tape.changes(channel, span.start.nanos()..span.end.nanos());
        changes.into_iter().map(|(nanos, value)| [nanos as f64 / 1e9, value as f64]).collect()
    }
}
