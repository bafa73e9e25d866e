//! The gantry's signals. PulseView shows only wires, so each motor's direction has two of those.

use boardbench_hal::Instant;
use boardbench_rig::{gantry::Gantry, nxt::PASS};
use boardbench_trace::Kind::{Real, Wire};

use crate::signals::{Signals, Tap};

const SIGNALS: Signals = &[
    ("x_pin", Wire),
    ("y_pin", Wire),
    ("button", Wire),
    ("x_forward", Wire),
    ("y_forward", Wire),
    ("dropper_forward", Wire),
    ("x_reverse", Wire),
    ("y_reverse", Wire),
    ("dropper_reverse", Wire),
    ("x_duty", Real),
    ("y_duty", Real),
    ("dropper_duty", Real),
    ("x_speed", Real),
    ("y_speed", Real),
    ("dropper_speed", Real),
    ("x", Real),
    ("y", Real),
    ("battery", Real),
];

pub(super) fn tap(now: Instant, gantry: &Gantry) -> Tap {
    let mut tap = Tap::new("gantry", SIGNALS, PASS.as_nanos() as u64);
    note(&mut tap, now, gantry);
    tap
}

pub(super) fn note(tap: &mut Tap, now: Instant, gantry: &Gantry) {
    let gauges = gantry.gauges();
    let wires =
        [gauges.touch, gauges.duty.map(|duty| duty > 0.0), gauges.duty.map(|duty| duty < 0.0)];
    // Adding zero turns -0 into 0.
    let rounded = |steps: f64| move |value: f64| (value * steps).round() / steps + 0.0;
    let values = (wires.into_iter().flatten().map(f64::from))
        .chain(gauges.duty.map(rounded(100.0)))
        .chain(gauges.speed.map(rounded(1.0)))
        .chain(gantry.position().map(rounded(100.0)))
        .chain([gauges.voltage].map(rounded(100.0)));
    tap.note(now, values);
}
