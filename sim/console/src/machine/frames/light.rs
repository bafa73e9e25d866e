//! The brightness, evenness and ghosts of still pictures.

use super::Frames;
use crate::machine::leds;

/// The measurements of still pictures.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Light {
    /// The mean brightness of the lit LEDs, in mcd.
    pub brightness: f64,
    /// The mean fraction of the time for which a lit LED conducts.
    pub duty: f64,
    /// The worst ratio of the dimmest lit LED to the brightest of its colour.
    pub evenness: f64,
    /// The worst ratio of the brightest LED that should be dark to the mean of the lit ones.
    pub ghosting: f64,
}

impl Frames {
    /// Measures the still picture in the last `cycle` frames, in which `lit` are meant to be lit.
    pub(super) fn sample(&mut self, now: u64, cycle: usize, lit: u128) {
        let nanos = (now - self.past[cycle - 1].start) as f64;
        let mut levels = [0.0; leds::COUNT];
        for frame in self.past.range(..cycle) {
            for (level, light) in levels.iter_mut().zip(&frame.light) {
                *level += light / nanos;
            }
        }
        let level = |led: usize| levels[led];
        let count = f64::from(lit.count_ones());
        let brightness = leds::each(lit).map(level).sum::<f64>() / count;
        if brightness == 0.0 {
            return;
        }
        let duty = |led: usize| -> f64 {
            self.past.range(..cycle).map(|frame| frame.lit_nanos[led] as f64 / nanos).sum()
        };
        let duty = leds::each(lit).map(duty).sum::<f64>() / count;
        let evenness = [leds::in_columns(!0, 0), leds::in_columns(0, !0)].map(|colour| {
            let levels = || leds::each(lit & colour).map(level);
            let brightest = levels().fold(f64::MIN_POSITIVE, f64::max);
            levels().fold(brightest, f64::min) / brightest
        });
        let ghost = leds::each(!lit).max_by(|&a, &b| level(a).total_cmp(&level(b)));
        let ghosting = ghost.map_or(0.0, level) / brightness;

        let none = Light { brightness: 0.0, duty: 0.0, evenness: 1.0, ghosting: 0.0 };
        let (all, samples) = self.sampled.get_or_insert((none, 0));
        *samples += 1;
        all.brightness += brightness;
        all.duty += duty;
        all.evenness = evenness.into_iter().fold(all.evenness, f64::min);
        if ghosting > all.ghosting {
            (all.ghosting, self.ghost) = (ghosting, ghost.map(|led| (led, now)));
        }
        self.latest_brightness = brightness as f32;
    }

    pub(crate) fn light(&self) -> Option<Light> {
        let (sums, samples) = self.sampled?;
        let samples = f64::from(samples);
        Some(Light { brightness: sums.brightness / samples, duty: sums.duty / samples, ..sums })
    }
}
