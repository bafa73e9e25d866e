//! Writes traces that GTKWave and PulseView open.
//!
//! There are no buses, because libsigrok 0.5 loses a file's samples at the first vector. It skips
//! reals without harm.

use std::io::{self, BufWriter, Write};

use vcd::{IdCode, TimescaleUnit, VarType};

/// What a written signal carries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A logic level, high or low.
    Wire,
    /// A number. GTKWave plots it; libsigrok 0.5 leaves it out.
    Real,
}

/// Writes a VCD file, through a buffer of its own. Misuse gives [`io::ErrorKind::InvalidInput`].
pub struct Writer<W: Write> {
    out: vcd::Writer<BufWriter<W>>,
    signals: Vec<(IdCode, Kind)>,
    tick_nanos: u64,
    nanos: u64,
}

impl<W: Write> Writer<W> {
    /// Writes the header: one scope, and a variable for each signal. Spaces in names become `_`.
    ///
    /// `tick_nanos` is a power of ten from 1 to 1 000 000 and sets the timescale. PulseView makes
    /// a sample of every tick, so a coarse one opens faster.
    pub fn new(out: W, scope: &str, tick_nanos: u64, signals: &[(&str, Kind)]) -> io::Result<Self> {
        let (count, unit) = match tick_nanos {
            1 | 10 | 100 => (tick_nanos, TimescaleUnit::NS),
            1_000 | 10_000 | 100_000 => (tick_nanos / 1_000, TimescaleUnit::US),
            1_000_000 => (1, TimescaleUnit::MS),
            _ => return Err(Misuse::BadTick(tick_nanos).into()),
        };
        let mut out = vcd::Writer::new(BufWriter::new(out));
        out.timescale(count as u32, unit)?;
        out.add_module(&one_word(scope)?)?;
        let signals = signals
            .iter()
            .map(|&(name, kind)| {
                let (var_type, width) = match kind {
                    Kind::Wire => (VarType::Wire, 1),
                    Kind::Real => (VarType::Real, 64),
                };
                Ok((out.add_var(var_type, width, &one_word(name)?, None)?, kind))
            })
            .collect::<io::Result<_>>()?;
        out.upscope()?;
        out.enddefinitions()?;
        out.timestamp(0)?;
        Ok(Self { out, signals, tick_nanos, nanos: 0 })
    }

    /// Gives a value to the signal with this index. A wire is high if `value` is not 0.
    ///
    /// Times never decrease, and are rounded down to a tick, so a pulse within one tick is lost.
    /// The caller gives every signal a value at time 0.
    pub fn change(&mut self, nanos: u64, signal: usize, value: f64) -> io::Result<()> {
        let Some(&(id, kind)) = self.signals.get(signal) else {
            return Err(Misuse::NoSignal { signal, count: self.signals.len() }.into());
        };
        self.advance(nanos)?;
        match kind {
            Kind::Wire => self.out.change_scalar(id, value != 0.0),
            Kind::Real => self.out.change_real(id, value),
        }
    }

    /// Writes the closing time and flushes. PulseView shows only the changes before that tick.
    pub fn finish(mut self, nanos: u64) -> io::Result<()> {
        self.advance(nanos)?;
        self.out.flush()
    }

    fn advance(&mut self, nanos: u64) -> io::Result<()> {
        if nanos < self.nanos {
            return Err(Misuse::Backwards { from: self.nanos, to: nanos }.into());
        }
        let ticks = nanos / self.tick_nanos;
        if ticks > self.nanos / self.tick_nanos {
            self.out.timestamp(ticks)?;
        }
        self.nanos = nanos;
        Ok(())
    }
}

/// Makes a name safe to write. Whitespace would split it, and `$` could make it a keyword.
fn one_word(name: &str) -> io::Result<String> {
    if name.is_empty() {
        return Err(Misuse::EmptyName.into());
    }
    Ok(name.replace(|c: char| c.is_whitespace() || c.is_control() || c == '$', "_"))
}

/// A call that would make an invalid file.
#[derive(Debug, thiserror::Error)]
enum Misuse {
    #[error("a tick of {0} ns is not a power of ten from 1 ns to 1 ms")]
    BadTick(u64),
    #[error("no signal {signal} among {count}")]
    NoSignal { signal: usize, count: usize },
    #[error("time runs backwards, from {from} ns to {to} ns")]
    Backwards { from: u64, to: u64 },
    #[error("a name in a trace cannot be empty")]
    EmptyName,
}

impl From<Misuse> for io::Error {
    fn from(misuse: Misuse) -> Self {
        Self::new(io::ErrorKind::InvalidInput, misuse)
    }
}
