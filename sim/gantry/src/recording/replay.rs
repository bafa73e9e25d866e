//! Reading a gantry's state back from a recording.

use std::ops::Range;

use boardbench_core::{Recording, Tape};
use boardbench_hal::{Instant, nxt::SCREEN_HEIGHT};
use boardbench_nxt::{Globals, ProgramReplay, Screen};

use super::{
    BALLS, BALLS_LEFT, BALLS_UNSEEN, Channel, GantryLayout, HOPPER_SCALE, JAM_BAR, JAM_BAR_PULLED,
    JAM_BAR_SCALE, SLOW_PERIOD_NANOS, VANE, VANE_PINNED,
};
use crate::machine::Layout;

/// A recorded gantry.
#[derive(Clone, Copy)]
pub struct GantryReplay<'a> {
    /// Where its parts are.
    pub layout: &'a Layout,
    globals: Option<&'a Globals>,
    tape: &'a Tape,
}

/// A gantry at one moment. What is on the board follows from the events.
#[derive(Debug, Clone, PartialEq)]
pub struct GantryFrame {
    /// The dropper's place, in millimetres.
    pub position: [f64; 2],
    /// The X and Y pins' switches, and the button.
    pub touch: [bool; 3],
    /// Each axis's low and high limit switches.
    pub limits: [[bool; 2]; 2],
    /// The vane's clockwise turn, in degrees.
    pub vane: f64,
    /// The number of balls in the hopper.
    pub balls_left: usize,
    /// The centres of those that have been poured in, if the hopper is simulated as rigid bodies.
    pub balls: Vec<[f64; 2]>,
    /// How far the bar of an injected jam has risen, from 0 to 1. At 0 there is no bar.
    pub jam_bar: f64,
    /// How many millimetres of that bar have been pulled out to the left, since the jam ended.
    pub jam_bar_pulled: f64,
    /// Whether an injected stall pins the vane.
    pub is_vane_pinned: bool,
    /// The screen from the bottom up, with a bit for each dark pixel from the left.
    pub screen: [u128; SCREEN_HEIGHT],
}

impl<'a> GantryReplay<'a> {
    /// Returns the gantry in a recording, or `None` if the recording is of another rig.
    pub fn of(recording: &'a Recording) -> Option<Self> {
        let GantryLayout { layout, globals } = recording.layout()?;
        Some(Self { layout, globals: globals.as_ref(), tape: recording.tape() })
    }

    /// Returns the state of the machine at `time`.
    pub fn frame(self, time: Instant) -> GantryFrame {
        let (tape, nanos) = (self.tape, time.nanos());
        let counts = |nanos| {
            [BALLS_LEFT, BALLS_UNSEEN]
                .map(|channel| tape.value(channel, nanos).clamp(0, u8::MAX.into()) as usize)
        };
        let [balls_left, unseen] = counts(nanos);
        // When a ball leaves, the others move up a place, and must not be seen to glide there.
        let is_steady = counts(nanos.saturating_add(SLOW_PERIOD_NANOS)) == [balls_left, unseen];
        let place = |channel| {
            tape.smooth(channel, nanos, if is_steady { SLOW_PERIOD_NANOS } else { 1 })
                / HOPPER_SCALE
        };
        let bodies =
            if self.layout.hopper.has_bodies { balls_left.saturating_sub(unseen) } else { 0 };
        // The bar's channels grow smoothly, but go back to zero at once.
        let growing = |channel| {
            tape.smooth(channel, nanos, SLOW_PERIOD_NANOS).max(tape.value(channel, nanos) as f64)
        };

        GantryFrame {
            position: [0, 1]
                .map(|axis| self.read(Channel::Position(axis), time) * self.layout.pitch),
            touch: [0, 1, 2].map(|switch| self.read(Channel::Touch(switch), time) > 0.0),
            limits: [[0, 1], [2, 3]]
                .map(|ends| ends.map(|switch| self.read(Channel::Limit(switch), time) > 0.0)),
            vane: tape.smooth(VANE, nanos, SLOW_PERIOD_NANOS) / HOPPER_SCALE,
            balls_left,
            jam_bar: (growing(JAM_BAR) / JAM_BAR_SCALE).clamp(0.0, 1.0),
            jam_bar_pulled: growing(JAM_BAR_PULLED) / HOPPER_SCALE,
            is_vane_pinned: tape.value(VANE_PINNED, nanos) != 0,
            balls: (0..bodies)
                .map(|ball| [0, 1].map(|axis| place(BALLS + 2 * ball + axis)))
                .collect(),
            screen: Screen::recorded(tape, time),
        }
    }

    /// Returns the value of a channel at `time`.
    pub fn read(self, channel: Channel, time: Instant) -> f64 {
        let (index, scale) = channel.index_and_scale();
        match channel.wire() {
            Some(wire) => (self.tape.value(index, time.nanos()) >> wire & 1) as f64,
            None => self.tape.smooth(index, time.nanos(), channel.period()) / scale,
        }
    }

    /// Returns the vertices of a channel's graph over a span, as seconds and values.
    pub fn curve(self, channel: Channel, span: Range<Instant>) -> Vec<[f64; 2]> {
        let (index, scale) = channel.index_and_scale();
        let mut changes = self.tape.changes(index, span.start.nanos()..span.end.nanos());
        if let Some(wire) = channel.wire() {
            for (_, wires) in &mut changes {
                *wires = *wires >> wire & 1;
            }
            changes.dedup_by_key(|(_, level)| *level);
        }
        let mut vertices = vec![changes[0]];
        for pair in changes.windows(2) {
            let held_until = pair[1].0.saturating_sub(channel.period());
            if held_until > pair[0].0 {
                vertices.push((held_until, pair[0].1));
            }
            vertices.push(pair[1]);
        }
        vertices.push((span.end.nanos(), changes[changes.len() - 1].1));
        vertices
            .into_iter()
            .map(|(nanos, value)| [nanos as f64 / 1e9, value as f64 / scale])
            .collect()
    }

    /// Its ROBOTC program, if that was its firmware.
    pub fn program(self) -> Option<ProgramReplay<'a>> {
        Some(self.globals?.on(self.tape))
    }
}
