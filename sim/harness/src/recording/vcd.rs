//! A recording's signals as a Value Change Dump.

use std::io::{self, Write};

use boardbench_trace::{Kind, Writer};

use super::{Gauge, Recording, Stage, console, gantry};
use crate::console::PIN_NAMES;

/// How much of a run is unpacked at a time.
const SPAN_NANOS: u64 = 1_000_000_000;
const MILLISECOND: u64 = 1_000_000;

/// PulseView leaves these out, which is why each motor's direction has two wires too.
const GAUGES: [(&str, Gauge); 9] = [
    ("x_power", Gauge::Power(0)),
    ("y_power", Gauge::Power(1)),
    ("dropper_power", Gauge::Power(2)),
    ("x_speed", Gauge::Speed(0)),
    ("y_speed", Gauge::Speed(1)),
    ("dropper_speed", Gauge::Speed(2)),
    ("x", Gauge::Position(0)),
    ("y", Gauge::Position(1)),
    ("battery", Gauge::Battery),
];

impl Recording {
    /// Writes the rig's signals for PulseView, GTKWave or a scenario's `program`.
    pub fn write_vcd(&self, out: impl Write) -> io::Result<()> {
        let (scope, tick, wires, gauges) = match &self.contents.stage {
            Stage::Gantry { .. } => ("gantry", MILLISECOND, &gantry::WIRE_NAMES[..], &GAUGES[..]),
            Stage::Console(stage) => ("console", stage.tick_nanos, &PIN_NAMES[..], &[][..]),
        };
        let (channel, levels): (_, fn(i64) -> u32) = match self.contents.stage {
            Stage::Gantry { .. } => (gantry::WIRES, |wires| wires as u32),
            Stage::Console(_) => (console::PINS, console::levels),
        };
        let reals = gauges.iter().map(|&(name, _)| (name, Kind::Real));
        let signals = Vec::from_iter(wires.iter().map(|&name| (name, Kind::Wire)).chain(reals));
        let mut writer = Writer::new(out, scope, tick, &signals)?;
        let (end, mut written) = (self.summary().end.nanos(), vec![None; signals.len()]);
        for start in (0..=end).step_by(SPAN_NANOS as usize) {
            let (span, mut changes) = (start..(start + SPAN_NANOS).min(end + 1), Vec::new());
            let mut note = |nanos: u64, signal: usize, value: f64| {
                if written[signal].replace(value) != Some(value) {
                    changes.push((nanos, signal, value));
                }
            };
            for (nanos, word) in self.tape.changes(channel, span.clone()) {
                (0..wires.len())
                    .for_each(|wire| note(nanos, wire, (levels(word) >> wire & 1).into()));
            }
            for (signal, (channel, scale)) in
                (wires.len()..).zip(gauges.iter().map(|(_, gauge)| gauge.channel()))
            {
                let steps = self.tape.changes(channel, span.clone());
                steps
                    .into_iter()
                    .for_each(|(nanos, steps)| note(nanos, signal, steps as f64 / scale));
            }
            changes.sort_by_key(|&(nanos, ..)| nanos);
            changes
                .into_iter()
                .try_for_each(|(nanos, signal, value)| writer.change(nanos, signal, value))?;
        }
        writer.finish(end)
    }
}
