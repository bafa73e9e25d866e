//! Multiplexing: putting a frame on the matrix a row or a dot at a time.

use core::time::Duration;

use boardbench_hal::console::{Cpu, Matrix, OutputPin};

use super::{Scan, Settings, frame::Frame};

pub(super) struct Refresher<O> {
    red: Port<O, 8>,
    green: Port<O, 8>,
    address: Port<O, 3>,
    scan: Scan,
    blanking: Option<Duration>,
    /// The first dot of the next step, from 0 to 63.
    next: u8,
}

impl<O: OutputPin> Refresher<O> {
    pub(super) fn new(matrix: Matrix<O>, settings: &Settings) -> Self {
        Self {
            red: Port { pins: matrix.red, levels: 0 },
            green: Port { pins: matrix.green, levels: 0 },
            address: Port { pins: matrix.address, levels: 0 },
            scan: settings.scan,
            blanking: settings.blanking.then(|| settings.blanking_time.duration()),
            next: 0,
        }
    }

    pub(super) fn step(&mut self, frame: Frame, cpu: &impl Cpu) -> Result<(), O::Error> {
        let row = self.next / 8;
        let (columns, dots) = match self.scan {
            Scan::Row => (u8::MAX, 8),
            Scan::Dot => (1 << (self.next % 8), 1),
        };
        self.next = (self.next + dots) % 64;
        if self.blanking.is_some() {
            self.red.write(0)?;
            self.green.write(0)?;
        }
        self.address.write(row)?;
        cpu.busy_wait(self.blanking.unwrap_or_default());
        self.red.write(frame.red.to_le_bytes()[usize::from(row)] & columns)?;
        self.green.write(frame.green.to_le_bytes()[usize::from(row)] & columns)
    }
}

struct Port<O, const N: usize> {
    pins: [O; N],
    levels: u8,
}

impl<O: OutputPin, const N: usize> Port<O, N> {
    /// Writes only the pins that change, since each write shortens the time that the LEDs are lit.
    #[inline]
    fn write(&mut self, levels: u8) -> Result<(), O::Error> {
        let mut changed = core::mem::replace(&mut self.levels, levels) ^ levels;
        while changed != 0 {
            let index = changed.trailing_zeros();
            self.pins[index as usize].set_state((levels >> index & 1 == 1).into())?;
            changed &= changed - 1;
        }
        Ok(())
    }
}
