//! How much a still picture's brightness varies, as the eye sees it.

use super::Frames;
use crate::machine::{
    eye::Eye,
    leds::{self, PerLed},
};

/// The lowest and highest brightness seen of each LED.
pub(super) struct BrightnessRange(PerLed<f32>, PerLed<f32>);

impl BrightnessRange {
    pub(super) const NONE: Self = Self([f32::MAX; leds::COUNT], [0.0; leds::COUNT]);

    /// Includes what has been seen since a time, and returns the worst flicker of the LEDs in
    /// `among`.
    pub(super) fn widen(&mut self, eye: &Eye, since: u64, among: u128) -> Option<f32> {
        for seen in eye.seen_since(since) {
            for ((low, high), seen) in self.0.iter_mut().zip(&mut self.1).zip(&seen) {
                (*low, *high) = (low.min(*seen), high.max(*seen));
            }
        }
        let ranges = leds::each(among).map(|led| (self.0[led], self.1[led]));
        let seen = ranges.filter(|&(_, high)| high > 0.0);
        seen.map(|(low, high)| (high - low) / (high + low)).reduce(f32::max)
    }
}

impl Frames {
    pub(super) fn note_flicker(&mut self, flicker: Option<f32>, time: u64) {
        let Some(flicker) = flicker else { return };
        let (worst, when) = self.flicker.get_or_insert((flicker, time));
        // The range grows slightly long after its cause, so only a clear rise moves the time.
        if flicker > *worst * 1.1 {
            *when = time;
        }
        *worst = flicker.max(*worst);
    }
}
