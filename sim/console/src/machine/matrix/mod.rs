//! From the levels of 19 pins to currents, light and a picture.

mod readings;

use std::time::Duration;

use boardbench_core::Picture;
use boardbench_hal::{Cell, Instant};

use super::{
    ConsoleSettings, Fault, LedColour, Level, RowDriver,
    circuit::{Circuit, Load},
    dies,
    eye::Eye,
    finding::Findings,
    frames::Frames,
    gaps::Gaps,
    scan::Scan,
};
pub use readings::Readings;

/// A picture that takes longer to draw than this is looked at for one whole drawing.
const FUSED_NANOS: u64 = 16_000_000;

/// The levels of the pins: a bit for each column from the left, and the row's number.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Lines {
    pub red: u8,
    pub green: u8,
    pub address: u8,
}

/// The LEDs with their drivers, and an eye on them. Time must not run backwards.
pub struct Matrix {
    settings: ConsoleSettings,
    pins: Lines,
    /// After any fault.
    address: u8,
    /// The address lines that are stuck, and the levels of those.
    stuck: (u8, u8),
    dead: u128,
    unknown: u64,
    /// Rows that a slow driver still sinks, with when it lets go.
    lingering: Vec<(u64, u8)>,
    lit: u128,
    /// The LEDs that a change of row has made ghosts of.
    row_ghosts: u128,
    load: Load,
    load_since: u64,
    now: u64,
    circuit: Circuit,
    eye: Eye,
    scan: Scan,
    frames: Frames,
    gaps: Gaps,
    findings: Findings,
}

impl Matrix {
    /// With every pin low. The settings must have passed their `check`. Nothing is claimed of the
    /// dots in `unknown_columns`.
    pub fn new(settings: &ConsoleSettings, unknown_columns: u8) -> Self {
        Self {
            settings: settings.clone(),
            pins: Lines::default(),
            address: 0,
            stuck: (0, 0),
            dead: 0,
            unknown: u64::from_le_bytes([unknown_columns; 8]),
            lingering: Vec::new(),
            lit: 0,
            row_ghosts: 0,
            load: Load::default(),
            load_since: 0,
            now: 0,
            circuit: Circuit::new(settings),
            eye: Eye::new(settings.eye.time_constant),
            scan: Scan::default(),
            frames: Frames::new(),
            gaps: Gaps::new(),
            findings: Findings::default(),
        }
    }

    /// The pins change.
    #[inline]
    pub fn drive(&mut self, now: Instant, pins: Lines) {
        self.advance(now.nanos());
        let before = std::mem::replace(&mut self.pins, pins);
        let address = pins.address & 7 & !self.stuck.0 | self.stuck.1;
        if address == self.address {
            return self.connect(0);
        }
        if self.settings.row_driver == RowDriver::Uln2803 {
            let release = now + self.settings.uln2803.release.duration();
            self.lingering.push((release.nanos(), self.selected_rows()));
        }
        let shone = [self.lit != 0, self.may_have_shone()];
        self.address = address;
        self.connect(dies::at(!0, before.red & pins.red, before.green & pins.green));
        if self.scan.select(self.now, address, shone, &mut self.findings) {
            self.frames.end_frame(self.now, self.lit, &self.scan, &self.eye);
        }
    }

    /// These are all the faults that are active now.
    pub fn set_faults(&mut self, now: Instant, faults: &[Fault]) {
        self.advance(now.nanos());
        (self.stuck, self.dead) = ((0, 0), 0);
        for fault in faults {
            match *fault {
                Fault::DeadLed { cell, colour } if cell.fits(8) => {
                    let column = |spared| u8::from(colour != spared) << (cell.x() - 1);
                    let [red, green] = [LedColour::Green, LedColour::Red].map(column);
                    self.dead |= dies::at(1 << (cell.y() - 1), red, green);
                }
                Fault::StuckAddress { line, level } => {
                    self.stuck.0 |= 1 << line as u8;
                    self.stuck.1 |= u8::from(level == Level::High) << line as u8;
                }
                Fault::DeadLed { .. }
                | Fault::StuckButton { .. }
                | Fault::ChatteringButton { .. } => {}
            }
        }
        self.drive(now, self.pins);
    }

    fn may_have_shone(&self) -> bool {
        self.gaps.has_shone() || self.unknown != 0
    }

    fn selected_rows(&self) -> u8 {
        if self.settings.rows_are_inverted() { !(1 << self.address) } else { 1 << self.address }
    }

    #[inline]
    fn advance(&mut self, end: u64) {
        while let Some(&(release, _)) = self.lingering.first().filter(|&&(time, _)| time <= end) {
            self.shine(release);
            self.lingering.remove(0);
            self.connect(u128::MAX);
        }
        self.shine(end);
    }

    #[inline]
    fn shine(&mut self, end: u64) {
        if end > self.now {
            let light = self.circuit.carry(self.load, end - self.load_since);
            self.eye.shine(end - self.now, light);
            self.frames.shine(end - self.now, light);
            self.now = end;
        }
    }

    /// Works out which LEDs conduct. Those of `by_row` can only have changed with the rows.
    #[inline]
    fn connect(&mut self, by_row: u128) {
        let rows = self.lingering.iter().fold(self.selected_rows(), |all, &(_, rows)| all | rows);
        let lit = dies::at(rows, self.pins.red, self.pins.green) & !self.dead;
        if lit == self.lit {
            return;
        }
        let columns = dies::columns(lit).map(|colour| colour.count_ones() as u8);
        (self.load, self.load_since) = (Load { rows: rows.count_ones() as u8, columns }, self.now);
        for die in dies::each(lit ^ self.lit) {
            let [is_on, by_row] = [lit, by_row].map(|dies| dies >> die & 1 == 1);
            self.eye.switch(die, is_on);
            self.frames.switch(self.now, die, is_on);
            if is_on {
                self.gaps.light(self.now, die, by_row);
            } else if self.gaps.darken(
                self.now,
                die,
                by_row,
                &self.frames.rhythm,
                &mut self.findings,
            ) {
                self.frames.mean(die);
            } else {
                self.row_ghosts |= u128::from(by_row || self.gaps.was_lit_by_row(die)) << die;
            }
        }
        self.lit = lit;
    }

    /// The picture now. A dot that flickers counts with its mean.
    pub fn look(&mut self, now: Instant) -> Picture {
        self.advance(now.nanos());
        let light = self.eye.see(self.drawing_time().as_nanos() as u64);
        Picture::new(dies::by_dot(|die| light[die]), self.frames.latest_brightness, self.unknown)
    }

    /// Each dot's red and green in mcd, as the eye has them at this instant, flicker and all; and
    /// as they really shine.
    pub fn glance(&mut self, now: Instant) -> [[[f32; 2]; 64]; 2] {
        self.advance(now.nanos());
        let (seen, light) = (self.eye.see(0), self.circuit.carry(self.load, 0));
        let shining =
            |die: usize| if self.lit >> die & 1 == 1 { light[dies::colour(die)] } else { 0.0 };
        [dies::by_dot(|die| seen[die]), dies::by_dot(shining)]
    }

    /// How much longer than usual a change takes to be seen, because the scan is slow.
    pub fn drawing_time(&self) -> Duration {
        let nanos = self.frames.cycle_nanos();
        Duration::from_nanos(if nanos > FUSED_NANOS { nanos } else { 0 })
    }

    /// Whether a stall is under way, or has yet to fade from the last look.
    pub fn is_stalled(&self) -> bool {
        self.scan.stall(self.now, false).is_some()
            || self.scan.stall_end > 0 && self.now < self.scan.stall_end + self.eye.memory()
    }

    /// When the red or the green of a dot rose through half of what it was at the last look.
    pub fn half_risen(&self, cell: Cell, is_green: bool) -> Option<Instant> {
        let dot = cell.fits(8).then(|| (cell.y() - 1) * 8 + cell.x() - 1)?;
        self.eye.half_risen(dies::of_dot(dot as usize, is_green.into())).map(Instant::from_nanos)
    }
}
