//! The light of each frame, and the measurements that the frames of a still picture give.
//!
//! A frame is one round of the address lines. Firmware that shows the colours or the columns in
//! turn needs several frames for one picture, and those frames are a cycle.

mod flicker;
mod light;

use std::collections::VecDeque;

use super::{
    eye::Eye,
    leds::{self, PerLed},
    scan::Scan,
};
use flicker::BrightnessRange;
pub(crate) use light::Light;

/// A pattern that takes longer to repeat is seen as blinking, not as one picture.
const CYCLE_NANOS_MAX: u64 = 150_000_000;
/// The least time between two samples of a still picture.
const SAMPLE_NANOS: u64 = 50_000_000;

/// What is known of the scan so far.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ScanTiming {
    /// The number of frames so far.
    pub frame: u64,
    /// The number of frames in a cycle, once a picture has stood still.
    pub cycle: Option<u64>,
    /// The typical length of a pulse, or 0 until a frame has had light in it.
    pub pulse_nanos: u64,
}

impl ScanTiming {
    pub(super) const CYCLE_MAX: u64 = 8;

    /// A short pulse is a ghost if a change of row began or ended it, with its column driven
    /// throughout. Any other short pulse counts as dimming, unless it is brief enough to be a
    /// glitch.
    #[inline]
    pub(super) fn is_ghost(&self, nanos: u64, spans_rows: bool) -> bool {
        nanos * if spans_rows { 2 } else { 100 } <= self.pulse_nanos
    }
}

#[derive(Clone)]
struct Frame {
    start: u64,
    /// The light that each LED gave, in mcd nanoseconds.
    light: PerLed<f64>,
    /// How long each LED conducted. This is only valid for an LED that is dark.
    lit_nanos: PerLed<i64>,
    longest_nanos: i64,
    /// The LEDs that were meant to be lit.
    pattern: u128,
    /// A hash of when each LED switched, and of the frame's length.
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
    /// For each colour, the light that an LED would have given if it had been lit since the frame
    /// began.
    running: [f64; 2],
    /// The recent frames, latest first.
    past: VecDeque<Box<Frame>>,
    first_end: u64,
    /// The number of whole pictures, and of frames whose cycle is not known yet.
    pictures: f64,
    uncounted: u64,
    /// When the present still picture began, and its flicker so far.
    still: Option<(u64, BrightnessRange)>,
    /// The end of the last frame that was not an exact repeat.
    last_irregular: u64,
    next_sample: u64,
    /// The measurements so far, with sums in place of means, and the number of samples.
    sampled: Option<(Light, u32)>,
    pub latest_brightness: f32,
    /// The worst flicker, and when it was seen.
    pub flicker: Option<(f32, u64)>,
    /// The LED with the worst ghost, and when that was seen.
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

    /// Ends a frame and measures it. `lit` are the LEDs that stay lit into the next frame.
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
        // The filter is costly, and an exact repeat shows nothing new after a few cycles.
        let enough = SAMPLE_NANOS / 2 + 4 * (now - self.past[cycle - 1].start);
        let may_flicker_more = start < faded.max(self.last_irregular + eye.memory()) + enough;
        let flicker = may_flicker_more.then(|| range.widen(eye, start.max(faded), lit)).flatten();
        // Less than a whole cycle, or too few samples, may have missed a trough.
        let is_long_enough = self.past[cycle - 1].start >= faded && now >= faded + SAMPLE_NANOS / 2;
        self.note_flicker(flicker.filter(|_| is_long_enough), start);
        if now >= self.next_sample && scan.stall_end <= self.past[cycle - 1].start {
            self.next_sample = now + SAMPLE_NANOS;
            self.sample(now, cycle, lit);
        }
    }

    fn keep(&mut self, frame: Box<Frame>, dwell: u64) {
        // Take the minimum over several frames, so that a row that a stall leaves lit does not make
        // the other pulses look like ghosts.
        let recent = self.past.iter().take(ScanTiming::CYCLE_MAX as usize).chain([&frame]);
        let typical = recent.map(|frame| frame.longest_nanos).filter(|&nanos| nanos > 0);
        let typical = typical.min().unwrap_or(0) as u64;
        // When a whole row is shown at once, a ghost may have taken part of the dwell from the
        // pulse.
        self.timing.pulse_nanos = if typical > dwell / 2 { dwell } else { typical };
        self.past.truncate(2 * ScanTiming::CYCLE_MAX as usize - 1);
        self.past.push_front(frame);
    }

    /// The length of the shortest cycle whose patterns repeat those of the cycle before it.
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

    /// How long a picture takes to draw, ignoring stalls, or 0 until that is known.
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
