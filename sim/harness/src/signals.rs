//! A rig's signals over time, and writing them as VCD.

use std::{
    io::{self, Write},
    time::Duration,
};

use boardbench_hal::Instant;
use boardbench_trace::{Kind, Writer};

use crate::Simulation;

/// How much of a run is held in memory before it is written.
const CHUNK: Duration = Duration::from_millis(100);

pub(crate) type Signals = &'static [(&'static str, Kind)];

pub(crate) struct Changes {
    scope: &'static str,
    signals: Signals,
    /// No two changes of a signal are closer than this power of ten.
    tick_nanos: u64,
    list: Vec<(Instant, usize, f64)>,
}

/// Notes the values that differ from the last.
pub(crate) struct Tap {
    values: Vec<Option<f64>>,
    changes: Changes,
}

impl Tap {
    pub(crate) fn new(scope: &'static str, signals: Signals, tick_nanos: u64) -> Self {
        let changes = Changes { scope, signals, tick_nanos, list: Vec::new() };
        Self { values: vec![None; signals.len()], changes }
    }

    /// Takes every signal's value, in their order.
    pub(crate) fn note(&mut self, now: Instant, values: impl IntoIterator<Item = f64>) {
        for (signal, (last, value)) in self.values.iter_mut().zip(values).enumerate() {
            if last.replace(value) != Some(value) {
                self.changes.list.push((now, signal, value));
            }
        }
    }

    pub(crate) fn take(&mut self) -> Changes {
        Changes { list: std::mem::take(&mut self.changes.list), ..self.changes }
    }
}

pub(crate) fn write_vcd(mut simulation: Simulation, out: impl Write) -> io::Result<()> {
    let mut changes = simulation.take_changes();
    let mut writer = Writer::new(out, changes.scope, changes.tick_nanos, changes.signals)?;
    loop {
        for (time, signal, value) in changes.list {
            writer.change(time.nanos(), signal, value)?;
        }
        if simulation.is_over() {
            return writer.finish(simulation.now().nanos());
        }
        simulation.advance_to(simulation.now() + CHUNK, |_| {});
        changes = simulation.take_changes();
    }
}
