//! The gantry's recorded channels. Their numbers and scales are part of the file format.

mod replay;

use boardbench_core::{Signals, Tape};
use boardbench_hal::Instant;
use boardbench_hopper::Bodies;
use boardbench_nxt::{Globals, Screen};
use serde::{Deserialize, Serialize};

pub use self::replay::{GantryFrame, GantryReplay};
use crate::machine::{Layout, Measurements};

/// The channel of the switches and the motors' directions, one bit each in the order of
/// [`WIRE_NAMES`].
pub(crate) const WIRES: usize = 0;
const VANE: usize = 10;
const BALLS_LEFT: usize = 11;
/// How many of the balls left are not bodies, such as those that have yet to be poured in.
const BALLS_UNSEEN: usize = 12;
const JAM_BAR: usize = 13;
const JAM_BAR_PULLED: usize = 14;
const VANE_PINNED: usize = 15;

/// The first of the channels for the balls in the hopper. Each ball takes two, for X and Y.
const BALLS: usize = Screen::CHANNELS.end;
/// The first of the channels for the sensors' levels.
const LEVELS: usize = 900;

/// The first of the limit switches among the wires.
const LIMITS: usize = 9;

pub(crate) const WIRE_NAMES: [&str; 13] = [
    "x_pin",
    "y_pin",
    "button",
    "x_forward",
    "y_forward",
    "dropper_forward",
    "x_reverse",
    "y_reverse",
    "dropper_reverse",
    "x_limit_low",
    "x_limit_high",
    "y_limit_low",
    "y_limit_high",
];

/// The sampling periods: the fast one for the carriage, and the slow one for everything else except
/// the wires.
const FAST_PERIOD_NANOS: u64 = 10_000_000;
const SLOW_PERIOD_NANOS: u64 = 20_000_000;
/// The recorded steps per degree of the vane, and per millimetre in the hopper.
const HOPPER_SCALE: f64 = 10.0;
/// The recorded steps in the jam bar's whole rise.
const JAM_BAR_SCALE: f64 = 200.0;

/// A recorded quantity that can be plotted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channel {
    /// The dropper's place along X (0) or Y (1), in cells.
    Position(usize),
    /// The speed of the X (0), Y (1) or dropper (2) motor, in degrees a second.
    Speed(usize),
    /// A motor's duty cycle, in per cent.
    Power(usize),
    /// The X (0) or Y (1) pin's switch, or the button (2): 1 while pressed.
    Touch(usize),
    /// The low (0) or high (1) limit switch of X, or those of Y (2 and 3): 1 while pressed.
    Limit(usize),
    /// The battery's voltage.
    Battery,
    /// What a sensor last gave: the colour sensor's calibrated red (0), green, blue and blank (3),
    /// the light sensor's per cent (4), or the centimetres along X (5) or Y (6).
    Level(usize),
}

impl Channel {
    /// Returns its index on the tape, and the recorded steps per unit.
    fn index_and_scale(self) -> (usize, f64) {
        match self {
            Self::Touch(_) | Self::Limit(_) => (WIRES, 1.0),
            Self::Position(axis) => (1 + axis % 2, 400.0),
            Self::Speed(motor) => (3 + motor % 3, 0.25),
            Self::Power(motor) => (6 + motor % 3, 1.0),
            Self::Battery => (9, 100.0),
            Self::Level(level) => (LEVELS + level % 7, 1.0),
        }
    }

    /// Its bit among the wires, if it is a switch.
    fn wire(self) -> Option<usize> {
        match self {
            Self::Touch(switch) => Some(switch % 3),
            Self::Limit(switch) => Some(LIMITS + switch % 4),
            _ => None,
        }
    }

    fn period(self) -> u64 {
        match self {
            Self::Touch(_) | Self::Limit(_) => 0,
            Self::Level(_) => 1,
            Self::Position(_) => FAST_PERIOD_NANOS,
            _ => SLOW_PERIOD_NANOS,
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
        let limits = self.layout.limits.as_flattened().iter().map(Option::is_some);
        let pins = self.layout.pins.iter().map(|pins| !pins.is_empty());
        let wires = (0..).zip(WIRE_NAMES).zip(pins.chain([true; LIMITS - 2]).chain(limits));
        Signals {
            tick_nanos: 1_000_000,
            wires: wires.filter_map(|(wire, is_there)| is_there.then_some(wire)).collect(),
            wire_channel: WIRES,
            levels: |wires| wires as u64,
            reals: reals.map(|(name, real)| (name, real.index_and_scale())).into(),
        }
    }
}

/// What is recorded of a gantry, simulated or real.
pub(crate) struct GantryView<'a, F> {
    pub measurements: Measurements,
    pub position: [f64; 2],
    /// Returns the hopper's moving parts.
    pub hopper_bodies: F,
    pub balls_left: usize,
    pub screen: &'a Screen,
}

pub(crate) fn sample(
    tape: &mut Tape,
    now: Instant,
    is_last: bool,
    gantry: GantryView<'_, impl FnOnce() -> Bodies>,
) {
    let (nanos, measurements) = (now.nanos(), gantry.measurements);
    let wires = [
        measurements.touch,
        measurements.duty.map(|duty| duty > 0.0),
        measurements.duty.map(|duty| duty < 0.0),
    ];
    let wires = wires.as_flattened().iter().chain(measurements.limits.as_flattened());
    tape.set(WIRES, nanos, wires.rfold(0, |bits, &wire| bits << 1 | i64::from(wire)));
    let mut set = |(channel, scale): (usize, f64), value: f64| {
        tape.set(channel, nanos, (value * scale).round() as i64)
    };
    if is_last || nanos.is_multiple_of(FAST_PERIOD_NANOS) {
        for (axis, cells) in (0..).zip(gantry.position) {
            set(Channel::Position(axis).index_and_scale(), cells);
        }
    }
    if !is_last && !nanos.is_multiple_of(SLOW_PERIOD_NANOS) {
        return;
    }
    for motor in 0..3 {
        set(Channel::Speed(motor).index_and_scale(), measurements.speed[motor]);
        set(Channel::Power(motor).index_and_scale(), 100.0 * measurements.duty[motor]);
    }
    set(Channel::Battery.index_and_scale(), measurements.voltage);
    let Bodies { vane, balls, jam_bar, jam_bar_pulled, is_vane_pinned } = (gantry.hopper_bodies)();
    set((JAM_BAR, JAM_BAR_SCALE), jam_bar);
    set((JAM_BAR_PULLED, HOPPER_SCALE), jam_bar_pulled);
    set((VANE_PINNED, 1.0), is_vane_pinned.into());
    set((BALLS_UNSEEN, 1.0), gantry.balls_left.saturating_sub(balls.len()) as f64);
    set((VANE, HOPPER_SCALE), vane);
    set((BALLS_LEFT, 1.0), gantry.balls_left as f64);
    for (channel, &at) in (BALLS..).zip(balls.as_flattened()) {
        set((channel, HOPPER_SCALE), at);
    }
    gantry.screen.record(tape, now);
}

pub(crate) fn sample_levels(tape: &mut Tape, now: Instant, levels: impl Iterator<Item = u16>) {
    if now.nanos().is_multiple_of(FAST_PERIOD_NANOS) {
        for (channel, level) in (LEVELS..).zip(levels) {
            tape.set(channel, now.nanos(), level.into());
        }
    }
}
