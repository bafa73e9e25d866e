//! The gantry's channels, written and read. Their numbers and scales are part of the file format.

use std::ops::Range;

use boardbench_core::{Recording, Signals, Tape};
use boardbench_hal::{
    Instant,
    nxt::{SCREEN_HEIGHT, SCREEN_WIDTH},
};
use boardbench_nxt::{Globals, ProgramFrame, Screen};
use serde::{Deserialize, Serialize};

use crate::machine::{Gauges, Layout};

/// The channel of the switches and the motors' directions, one bit each in the order of
/// [`WIRE_NAMES`].
pub(crate) const WIRES: usize = 0;
const VANE: usize = 10;
const BALLS_LEFT: usize = 11;
/// The first of the screen's channels. Each row of pixels takes two.
const SCREEN: usize = 16;
const SCREEN_HALF: usize = SCREEN_WIDTH / 2;
/// The first of the channels for the balls in the hopper. Each ball takes two, for X and Y.
const BALLS: usize = SCREEN + 2 * SCREEN_HEIGHT;

pub(crate) const WIRE_NAMES: [&str; 9] = [
    "x_pin",
    "y_pin",
    "button",
    "x_forward",
    "y_forward",
    "dropper_forward",
    "x_reverse",
    "y_reverse",
    "dropper_reverse",
];

/// The sampling periods: the fast one for the carriage, and the slow one for everything else except
/// the wires.
const FAST: u64 = 10_000_000;
const SLOW: u64 = 20_000_000;
/// The recorded steps per degree of the vane, and per millimetre in the hopper.
const HOPPER_SCALE: f64 = 10.0;

/// A recorded quantity that can be plotted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// The dropper's place along X (0) or Y (1), in cells.
    Position(usize),
    /// The speed of the X (0), Y (1) or dropper (2) motor, in degrees a second.
    Speed(usize),
    /// A motor's duty cycle, in per cent.
    Power(usize),
    /// The X (0) or Y (1) pin's switch, or the button (2): 1 while pressed.
    Touch(usize),
    /// The battery's voltage.
    Battery,
}

impl Channel {
    /// Returns its index on the tape, and the recorded steps per unit.
    pub(crate) fn channel(self) -> (usize, f64) {
        match self {
            Self::Touch(_) => (WIRES, 1.0),
            Self::Position(axis) => (1 + axis % 2, 400.0),
            Self::Speed(motor) => (3 + motor % 3, 0.25),
            Self::Power(motor) => (6 + motor % 3, 1.0),
            Self::Battery => (9, 100.0),
        }
    }

    fn period(self) -> u64 {
        match self {
            Self::Touch(_) => 0,
            Self::Position(_) => FAST,
            _ => SLOW,
        }
    }
}

/// What a recording holds of a gantry, besides its channels.
#[derive(Serialize, Deserialize)]
pub(crate) struct GantryLayout {
    pub layout: Layout,
    /// The globals, if the firmware is a ROBOTC program.
    pub globals: Option<Globals>,
}

impl boardbench_core::Layout for GantryLayout {
    fn to_json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    fn signals(&self) -> Signals {
        // PulseView leaves these out, which is why each motor's direction has two wires too.
        let reals = [
            ("x_power", Channel::Power(0)),
            ("y_power", Channel::Power(1)),
            ("dropper_power", Channel::Power(2)),
            ("x_speed", Channel::Speed(0)),
            ("y_speed", Channel::Speed(1)),
            ("dropper_speed", Channel::Speed(2)),
            ("x", Channel::Position(0)),
            ("y", Channel::Position(1)),
            ("battery", Channel::Battery),
        ];
        Signals {
            tick_nanos: 1_000_000,
            wires: &WIRE_NAMES,
            wire_channel: WIRES,
            levels: |wires| wires as u32,
            reals: reals.map(|(name, real)| (name, real.channel())).into(),
        }
    }
}

/// What is recorded of a gantry, simulated or real.
pub(crate) struct GantryView<'a, F> {
    pub gauges: Gauges,
    pub position: [f64; 2],
    /// Returns the vane's angle and the positions of the balls in the hopper.
    pub hopper_bodies: F,
    pub balls_left: usize,
    pub screen: &'a Screen,
}

pub(crate) fn sample(
    tape: &mut Tape,
    now: Instant,
    is_last: bool,
    gantry: GantryView<'_, impl FnOnce() -> (f64, Vec<[f64; 2]>)>,
) {
    let (nanos, gauges) = (now.nanos(), gantry.gauges);
    let wires =
        [gauges.touch, gauges.duty.map(|duty| duty > 0.0), gauges.duty.map(|duty| duty < 0.0)];
    tape.set(
        WIRES,
        nanos,
        wires.as_flattened().iter().rfold(0, |all, &one| all << 1 | i64::from(one)),
    );
    let mut set = |(channel, scale): (usize, f64), value: f64| {
        tape.set(channel, nanos, (value * scale).round() as i64)
    };
    if is_last || nanos.is_multiple_of(FAST) {
        (0..)
            .zip(gantry.position)
            .for_each(|(axis, cells)| set(Channel::Position(axis).channel(), cells));
    }
    if !is_last && !nanos.is_multiple_of(SLOW) {
        return;
    }
    for motor in 0..3 {
        set(Channel::Speed(motor).channel(), gauges.speed[motor]);
        set(Channel::Power(motor).channel(), 100.0 * gauges.duty[motor]);
    }
    set(Channel::Battery.channel(), gauges.voltage);
    let (vane, balls) = (gantry.hopper_bodies)();
    set((VANE, HOPPER_SCALE), vane);
    set((BALLS_LEFT, 1.0), gantry.balls_left as f64);
    (BALLS..).zip(balls.as_flattened()).for_each(|(channel, &at)| set((channel, HOPPER_SCALE), at));
    let halves = gantry.screen.rows().iter().flat_map(|&row| [row, row >> SCREEN_HALF]);
    for (channel, half) in (SCREEN..).zip(halves) {
        tape.set(channel, nanos, (half & ((1 << SCREEN_HALF) - 1)) as i64);
    }
}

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
#[non_exhaustive]
pub struct GantryFrame {
    /// The dropper's place, in millimetres.
    pub position: [f64; 2],
    /// The X and Y pins' switches, and the button.
    pub touch: [bool; 3],
    /// The vane's clockwise turn, in degrees.
    pub vane: f64,
    /// The number of balls in the hopper.
    pub balls_left: usize,
    /// The centres of those balls, if the hopper is simulated as rigid bodies.
    pub balls: Vec<[f64; 2]>,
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
        let balls_left = tape.value(BALLS_LEFT, nanos).clamp(0, u8::MAX.into());
        // When a ball leaves, the others move up a place, and must not be seen to glide there.
        let is_steady = tape.value(BALLS_LEFT, nanos.saturating_add(SLOW)) == balls_left;
        let place =
            |channel| tape.smooth(channel, nanos, if is_steady { SLOW } else { 1 }) / HOPPER_SCALE;
        let bodies = if self.layout.hopper.has_bodies { balls_left as usize } else { 0 };
        let half = |channel| tape.value(channel, nanos) as u128;
        GantryFrame {
            position: [0, 1]
                .map(|axis| self.read(Channel::Position(axis), time) * self.layout.pitch),
            touch: [0, 1, 2].map(|switch| self.read(Channel::Touch(switch), time) > 0.0),
            vane: tape.smooth(VANE, nanos, SLOW) / HOPPER_SCALE,
            balls_left: balls_left as usize,
            balls: (0..bodies)
                .map(|ball| [0, 1].map(|axis| place(BALLS + 2 * ball + axis)))
                .collect(),
            screen: std::array::from_fn(|row| {
                half(SCREEN + 2 * row) | half(SCREEN + 2 * row + 1) << SCREEN_HALF
            }),
        }
    }

    /// Returns the value of a channel at `time`.
    pub fn read(self, gauge: Channel, time: Instant) -> f64 {
        let (channel, scale) = gauge.channel();
        match gauge {
            Channel::Touch(switch) => {
                (self.tape.value(channel, time.nanos()) >> (switch % 3) & 1) as f64
            }
            _ => self.tape.smooth(channel, time.nanos(), gauge.period()) / scale,
        }
    }

    /// Returns the vertices of a channel's graph over a span, as seconds and values.
    pub fn curve(self, gauge: Channel, span: Range<Instant>) -> Vec<[f64; 2]> {
        let (channel, scale) = gauge.channel();
        let mut changes = self.tape.changes(channel, span.start.nanos()..span.end.nanos());
        if let Channel::Touch(switch) = gauge {
            changes.iter_mut().for_each(|(_, wires)| *wires = *wires >> (switch % 3) & 1);
            changes.dedup_by_key(|(_, level)| *level);
        }
        let mut corners = vec![changes[0]];
        for pair in changes.windows(2) {
            let held_until = pair[1].0.saturating_sub(gauge.period());
            corners.extend((held_until > pair[0].0).then_some((held_until, pair[0].1)));
            corners.push(pair[1]);
        }
        corners.push((span.end.nanos(), changes[changes.len() - 1].1));
        corners
            .into_iter()
            .map(|(nanos, value)| [nanos as f64 / 1e9, value as f64 / scale])
            .collect()
    }

    /// Whether its firmware was a ROBOTC program.
    pub fn has_program(self) -> bool {
        self.globals.is_some()
    }

    /// A ROBOTC program's tasks and globals, as last sampled before this moment.
    pub fn program(self, time: Instant) -> Option<ProgramFrame> {
        Some(self.globals?.frame(self.tape, time))
    }
}
