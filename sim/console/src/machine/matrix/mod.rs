//! The LED matrix, which turns the levels of 19 pins into currents, light and a picture.

mod readings;

use std::time::Duration;

use boardbench_core::Picture;
use boardbench_hal::{Cell, Instant};

use super::{
    ConsoleSettings, Fault, LedColour, Level, RowDriver,
    circuit::{Circuit, Load},
    eye::Eye,
    finding::Findings,
    frames::Frames,
    gaps::Gaps,
    leds,
    scan::Scan,
};
pub(crate) use readings::Readings;

/// A picture that takes longer than this to draw is averaged over its whole drawing time.
const FUSED_NANOS: u64 = 16_000_000;

/// The levels of the pins: a bit for each column from the left, and the row's number.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Lines {
    pub red: u8,
    pub green: u8,
    pub address: u8,
}

/// The LEDs with their drivers, and the eye that watches them. Time must not run backwards.
pub(crate) struct Matrix {
    settings: ConsoleSettings,
    pins: Lines,
    /// The address that the decoder sees, which a fault may change.
    address: u8,
    /// The address lines that are stuck, and their levels.
    stuck: (u8, u8),
    dead: u128,
    unknown: u64,
    /// Rows that a slow driver still sinks, each with the time at which it releases them.
    lingering: Vec<(u64, u8)>,
    /// The rows that conduct, and those of their LEDs that are not dead.
    rows: u8,
    enabled: u128,
    lit: u128,
    /// The LEDs that have had a ghost because of a change of row.
    row_ghosts: u128,
    load: Load,
    load_since: u64,
    /// The light of a lit red and a lit green LED under that load, in mcd.
    light: [f32; 2],
    now: u64,
    circuit: Circuit,
    eye: Eye,
    scan: Scan,
    frames: Frames,
    gaps: Gaps,
    findings: Findings,
}

impl Matrix {
    /// Starts with every pin low. The settings must have passed their `check`. The dots in
    /// `unknown_columns` are reported as unknown.
    pub(crate) fn new(settings: &ConsoleSettings, unknown_columns: u8) -> Self {
        let mut matrix = Self {
            settings: settings.clone(),
            pins: Lines::default(),
            address: 0,
            stuck: (0, 0),
            dead: 0,
            unknown: u64::from_le_bytes([unknown_columns; 8]),
            lingering: Vec::new(),
            rows: 0,
            enabled: 0,
            lit: 0,
            row_ghosts: 0,
            load: Load::default(),
            load_since: 0,
            light: [0.0; 2],
            now: 0,
            circuit: Circuit::new(settings),
            eye: Eye::new(settings.eye.time_constant),
            scan: Scan::default(),
            frames: Frames::new(),
            gaps: Gaps::new(),
            findings: Findings::default(),
        };
        matrix.update_rows();
        matrix
    }

    /// Sets the levels of the pins from this moment on.
    #[inline]
    pub(crate) fn drive(&mut self, now: Instant, pins: Lines) {
        self.advance(now.nanos());
        let before = std::mem::replace(&mut self.pins, pins);
        let address = pins.address & 7 & !self.stuck.0 | self.stuck.1;
        if address == self.address {
            self.update_leds(0);
        } else {
            self.select_row(address, before);
        }
    }

    /// Moves the decoder to another address. `before` has the pins' previous levels.
    #[inline(never)]
    fn select_row(&mut self, address: u8, before: Lines) {
        if self.settings.row_driver == RowDriver::Uln2803 {
            let release = Instant::from_nanos(self.now) + self.settings.uln2803.release.duration();
            self.lingering.push((release.nanos(), self.selected_rows()));
        }
        let shone = [self.lit != 0, self.may_have_shone()];
        self.address = address;
        self.update_rows();
        let stayed_high =
            leds::in_columns(before.red & self.pins.red, before.green & self.pins.green);
        self.update_leds(stayed_high);
        if self.scan.select(self.now, address, shone, &mut self.findings) {
            self.frames.end_frame(self.now, self.lit, &self.scan, &self.eye);
        }
    }

    /// Replaces the active faults.
    pub(crate) fn set_faults(&mut self, now: Instant, faults: &[Fault]) {
        self.advance(now.nanos());
        (self.stuck, self.dead) = ((0, 0), 0);
        for fault in faults {
            match *fault {
                Fault::DeadLed { cell, colour } if cell.fits(8) => {
                    let column = |spared| u8::from(colour != spared) << (cell.x() - 1);
                    let [red, green] = [LedColour::Green, LedColour::Red].map(column);
                    self.dead |= leds::in_rows(1 << (cell.y() - 1)) & leds::in_columns(red, green);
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
        self.update_rows();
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
        if !self.lingering.is_empty() {
            self.release_rows(end);
        }
        self.shine(end);
    }

    /// Advances through each moment up to `end` at which a slow driver releases its rows.
    #[inline(never)]
    fn release_rows(&mut self, end: u64) {
        while let Some(&(release, _)) = self.lingering.first().filter(|&&(time, _)| time <= end) {
            self.shine(release);
            self.lingering.remove(0);
            self.update_rows();
            self.update_leds(u128::MAX);
        }
    }

    #[inline(always)]
    fn shine(&mut self, end: u64) {
        if end > self.now {
            self.eye.shine(end - self.now, self.light);
            self.frames.shine(end - self.now, self.light);
            self.now = end;
        }
    }

    #[inline]
    fn update_rows(&mut self) {
        self.rows = self.lingering.iter().fold(self.selected_rows(), |all, &(_, rows)| all | rows);
        self.enabled = leds::in_rows(self.rows) & !self.dead;
    }

    /// Works out which LEDs conduct. If an LED in `by_row` switches, a change of row caused it.
    /// This runs at every write to a pin, and is inlined so that a `by_row` of 0 costs nothing.
    #[inline(always)]
    fn update_leds(&mut self, by_row: u128) {
        let lit = self.enabled & leds::in_columns(self.pins.red, self.pins.green);
        let was_lit = std::mem::replace(&mut self.lit, lit);
        if lit == was_lit {
            return;
        }
        let now = self.now;
        self.circuit.note_load(self.load, now - self.load_since);
        (self.load, self.load_since) = (Load::new(self.rows, leds::columns(lit)), now);
        self.light = self.circuit.light(self.load);
        self.eye.set_lit(lit);
        if lit & !was_lit != 0 {
            self.switch_on(lit & !was_lit, by_row);
        }
        if was_lit & !lit != 0 {
            self.switch_off(was_lit & !lit, by_row);
        }
    }

    #[inline(always)]
    fn switch_on(&mut self, switched: u128, by_row: u128) {
        for led in leds::each(switched) {
            self.eye.switch(led, true);
            self.frames.switch(self.now, led, true);
            self.gaps.light(self.now, led, by_row >> led & 1 == 1);
        }
    }

    #[inline(always)]
    fn switch_off(&mut self, switched: u128, by_row: u128) {
        let (now, mut intended) = (self.now, switched);
        for led in leds::each(switched) {
            let by_row = by_row >> led & 1 == 1;
            self.eye.switch(led, false);
            self.frames.switch(now, led, false);
            if !self.gaps.darken(now, led, by_row, &self.frames.timing, &mut self.findings) {
                intended &= !(1 << led);
                self.row_ghosts |= u128::from(by_row || self.gaps.was_lit_by_row(led)) << led;
            }
        }
        self.frames.add_to_pattern(intended);
    }

    /// The picture that is seen now. A dot that flickers has its mean brightness.
    pub(crate) fn look(&mut self, now: Instant) -> Picture {
        self.advance(now.nanos());
        let light = self.eye.see(self.drawing_time().as_nanos() as u64);
        Picture::new(leds::by_dot(|led| light[led]), self.frames.latest_brightness, self.unknown)
    }

    /// Returns each dot's red and green in mcd twice: as the eye sees them at this instant,
    /// including any flicker, and as they really shine.
    pub(crate) fn snapshot(&mut self, now: Instant) -> [[[f32; 2]; 64]; 2] {
        self.advance(now.nanos());
        let (seen, light) = (self.eye.see(0), self.light);
        let shining =
            |led: usize| if self.lit >> led & 1 == 1 { light[leds::colour(led)] } else { 0.0 };
        [leds::by_dot(|led| seen[led]), leds::by_dot(shining)]
    }

    /// The extra time that a change takes to be seen because the scan is slow.
    pub(crate) fn drawing_time(&self) -> Duration {
        let nanos = self.frames.cycle_nanos();
        Duration::from_nanos(if nanos > FUSED_NANOS { nanos } else { 0 })
    }

    /// Whether the scan is stalled, or a stall has not yet faded from sight.
    pub(crate) fn is_stalled(&self) -> bool {
        self.scan.stall(self.now, false).is_some()
            || self.scan.stall_end > 0 && self.now < self.scan.stall_end + self.eye.memory()
    }

    /// When the red or the green of a dot rose through half of what it was at the last look.
    pub(crate) fn half_risen(&self, cell: Cell, is_green: bool) -> Option<Instant> {
        let dot = cell.fits(8).then(|| (cell.y() - 1) * 8 + cell.x() - 1)?;
        self.eye.half_risen(leds::of_dot(dot as usize, is_green.into())).map(Instant::from_nanos)
    }
}
