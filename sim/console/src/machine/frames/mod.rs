//! The light of each frame, and what a still picture's frames say of the display.
//!
//! A frame is one round of the address lines. Firmware that shows the colours or the columns by
//! turns needs several frames for its picture: that is a cycle.

mod flicker;
mod light;

use std::collections::VecDeque;

use super::{
    eye::Eye,
    leds::{self, PerLed},
    scan::Scan,
};
use flicker::BrightnessRange;
pub use light::Light;

/// A pattern that takes longer to repeat is seen as blinking, not as one picture.
const CYCLE_NANOS_MAX: u64 = 150_000_000;
/// The least time between two samples of a still picture.
const SAMPLE_NANOS: u64 = 50_000_000;

/// What is known of the scan so far.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ScanTiming {
    pub frame: u64,
    /// Frames to a picture, once one has stood still.
    pub cycle: Option<u64>,
    /// The usual pulse; 0 until a frame has had light in it.
    pub pulse_nanos: u64,
}

impl ScanTiming {
    pub(super) const CYCLE_MAX: u64 = 8;

    /// A short pulse is a ghost if a change of row began or ended it, with its column driven
    /// throughout. Any other is dimming, unless it is a mere glitch.
    #[inline]
    pub(super) fn is_ghost(&self, nanos: u64, spans_rows: bool) -> bool {
        nanos * if spans_rows { 2 } else { 100 } <= self.pulse_nanos
    }
}

#[derive(Clone)]
struct Frame {
    start: u64,
    /// In mcd nanoseconds.
    light: PerLed<f64>,
    /// How long each LED conducted. While it is lit, this is less the time at which it lit.
    lit_nanos: PerLed<i64>,
    longest_nanos: i64,
    /// The LEDs that were meant to be lit.
    pattern: u128,
    /// A hash of when each LED switched, and of the length.
    switch_hash: u64,
}

impl Frame {
    /// A frame is large, so it is boxed to make it cheap to move.
    fn new(start: u64) -> Box<Self> {
        let (light, lit_nanos) = ([0.0; leds::COUNT], [0; leds::COUNT]);
        Box::new(Self { start, light, lit_nanos, longest_nanos: 0, pattern: 0, switch_hash: 0 })
    }

    #[inline]
    fn note_time(&mut self, now: u64) {
        self.switch_hash =
            self.switch_hash.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(now - self.start);
    }
}

pub(super) struct Frames {
    pub timing: ScanTiming,
    current: Box<Frame>,
    /// By colour: the light of an LED lit since the frame began.
    running: [f64; 2],
    /// The latest first.
    past: VecDeque<Box<Frame>>,
    first_end: u64,
    /// Whole pictures, and frames whose cycle is not known yet.
    pictures: f64,
    uncounted: u64,
    /// When the present still picture began, and its flicker so far.
    still: Option<(u64, BrightnessRange)>,
    /// The end of the last frame that was not an exact repeat.
    last_irregular: u64,
    next_sample: u64,
    /// With sums for the means.
    sampled: Option<(Light, u32)>,
    pub latest_brightness: f32,
    /// The worst, and when.
    pub flicker: Option<(f32, u64)>,
    /// The worst ghost, and when.
    pub ghost: Option<(usize, u64)>,
}

impl Frames {
    pub(super) fn new() -> Self {
        Self {
            timing: ScanTiming::default(),
            current: Frame::new(0),
            running: [0.0; 2],
            past: VecDeque::new(),
            first_end: 0,
            pictures: 0.0,
            uncounted: 0,
            still: None,
            last_irregular: 0,
            next_sample: 0,
            sampled: None,
            latest_brightness: 0.0,
            flicker: None,
            ghost: None,
        }
    }

    #[inline]
    pub(super) fn shine(&mut self, nanos: u64, light: [f32; 2]) {
        let nanos = nanos as i64 as f64;
        self.running[0] += nanos * f64::from(light[0]);
        self.running[1] += nanos * f64::from(light[1]);
    }

    #[inline]
    pub(super) fn switch(&mut self, now: u64, led: usize, is_on: bool) {
        self.current.note_time(now);
        let sign: i8 = if is_on { -1 } else { 1 };
        self.current.light[led] += f64::from(sign) * self.running[leds::colour(led)];
        self.current.lit_nanos[led] += i64::from(sign) * (now - self.current.start) as i64;
        if !is_on {
            self.current.longest_nanos =
                self.current.longest_nanos.max(self.current.lit_nanos[led]);
        }
    }

    /// Notes that these LEDs have had a pulse that was not a ghost.
    #[inline]
    pub(super) fn add_to_pattern(&mut self, leds: u128) {
        self.current.pattern |= leds;
    }

    /// `lit` are the LEDs that shine on into the next frame.
    pub(super) fn end_frame(&mut self, now: u64, lit: u128, scan: &Scan, eye: &Eye) {
        for led in leds::each(lit) {
            self.switch(now, led, false);
        }
        self.current.note_time(now);
        let frame = std::mem::replace(&mut self.current, Frame::new(now));
        self.running = [0.0; 2];
        self.timing.frame += 1;
        if self.timing.frame == 1 {
            self.first_end = now;
            return;
        }
        let start = frame.start;
        self.keep(frame, scan.dwell());
        self.uncounted += 1;
        let Some(cycle) = self.find_cycle(now) else {
            (self.still, self.last_irregular) = (None, now);
            if let Some(before) = self.past.get(1).filter(|_| scan.stall_end > start) {
                let (kept, mut range) =
                    (before.pattern & self.past[0].pattern, BrightnessRange::NONE);
                self.note_flicker(range.widen(eye, start, kept), start);
            }
            return;
        };
        self.timing.cycle = Some(cycle as u64);
        self.pictures += std::mem::take(&mut self.uncounted) as f64 / cycle as f64;
        let lit = self.past.range(..cycle).fold(0, |all, frame| all | frame.pattern);
        let (since, range) =
            self.still.get_or_insert_with(|| (self.past[cycle].start, BrightnessRange::NONE));
        // Until the last picture has faded, its fading would count as flicker.
        let faded = *since + eye.memory();
        if self.past[0].switch_hash != self.past[cycle].switch_hash {
            self.last_irregular = now;
        }
        // A few cycles of an exact repeat have shown all that it will, and the filter is costly.
        let enough = SAMPLE_NANOS / 2 + 4 * (now - self.past[cycle - 1].start);
        let has_events = start < faded.max(self.last_irregular + eye.memory()) + enough;
        let flicker = has_events.then(|| range.widen(eye, start.max(faded), lit)).flatten();
        // Less than a cycle, or than a few looks, may have missed a trough.
        let is_long_enough = self.past[cycle - 1].start >= faded && now >= faded + SAMPLE_NANOS / 2;
        self.note_flicker(flicker.filter(|_| is_long_enough), start);
        if now >= self.next_sample && scan.stall_end <= self.past[cycle - 1].start {
            self.next_sample = now + SAMPLE_NANOS;
            self.sample(now, cycle, lit);
        }
    }

    fn keep(&mut self, frame: Box<Frame>, dwell: u64) {
        // The least of several frames, so that a row left lit by a stall makes no ghosts of the rest.
        let recent = self.past.iter().take(ScanTiming::CYCLE_MAX as usize).chain([&frame]);
        let usual = recent.map(|frame| frame.longest_nanos).filter(|&nanos| nanos > 0);
        let usual = usual.min().unwrap_or(0) as u64;
        // With a row at a time, what a pulse lacks of the dwell may be the ghost's.
        self.timing.pulse_nanos = if usual > dwell / 2 { dwell } else { usual };
        self.past.truncate(2 * ScanTiming::CYCLE_MAX as usize - 1);
        self.past.push_front(frame);
    }

    /// The fewest frames whose patterns are those of the frames before them.
    fn find_cycle(&self, now: u64) -> Option<usize> {
        (1..=self.past.len() / 2).find(|&cycle| {
            (cycle == 1 || now - self.past[cycle - 1].start <= CYCLE_NANOS_MAX)
                && (0..cycle).all(|n| self.past[n].pattern == self.past[n + cycle].pattern)
                && self.past.range(..cycle).any(|frame| frame.pattern != 0)
        })
    }

    /// Whole pictures a second, from the first frame to the last.
    pub(super) fn rate(&self) -> Option<f64> {
        let rest = self.uncounted as f64 / self.timing.cycle.unwrap_or(1) as f64;
        let nanos = self.current.start - self.first_end;
        (nanos > 0).then(|| (self.pictures + rest) * 1e9 / nanos as f64)
    }

    /// How long a picture takes to draw, stalls apart; 0 until that is known.
    pub(super) fn cycle_nanos(&self) -> u64 {
        let cycle = self.timing.cycle.unwrap_or(1) as usize;
        let (mut end, mut shortest) = (self.current.start, None);
        for (frame, earlier) in self.past.iter().zip(self.past.iter().skip(cycle - 1)) {
            shortest = Some((end - earlier.start).min(shortest.unwrap_or(u64::MAX)));
            end = frame.start;
        }
        shortest.unwrap_or(0)
    }
}
