//! The hopper as one random draw a stroke. Strokes are independent, and the vane never wedges.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::HopperSettings;

/// How far through a forward stroke a ball leaves, as in the physical model.
const RELEASE_POINT: f64 = 0.83;
/// How near to its rest position an emptied pocket must come back to take another ball.
const LOADING_POINT: f64 = 0.3;

pub(crate) struct Statistical {
    random: ChaCha8Rng,
    jam_rate: f64,
    double_rate: f64,
    stroke: f64,
    /// The motor angle at which the next loaded pocket empties.
    release_at: f64,
    balls: u8,
    arched: bool,
}

impl Statistical {
    pub(crate) fn new(settings: &HopperSettings, random: ChaCha8Rng) -> Self {
        let stroke = f64::from(settings.counts_per_stroke);
        Self {
            random,
            jam_rate: settings.jam_rate.0,
            double_rate: settings.double_rate.0,
            stroke,
            release_at: RELEASE_POINT * stroke,
            balls: settings.balls_at_start(),
            arched: false,
        }
    }

    /// Turns the vane to a motor angle, and counts the balls that leave.
    #[inline]
    pub(crate) fn turn_to(&mut self, angle: f64) -> u8 {
        if angle >= self.release_at {
            self.release_at += self.stroke;
            return self.draw();
        }
        if angle < self.release_at - self.stroke * (1.0 + RELEASE_POINT - LOADING_POINT) {
            self.release_at -= self.stroke;
        }
        0
    }

    fn draw(&mut self) -> u8 {
        // Both are always drawn, so that neither a rate nor a cue shifts the later strokes' luck.
        let jam = self.random.random::<f64>() < self.jam_rate;
        let double = self.random.random::<f64>() < self.double_rate;
        let released = if jam || self.arched { 0 } else { self.balls.min(1 + u8::from(double)) };
        self.balls -= released;
        released
    }

    pub(crate) fn balls(&self) -> u8 {
        self.balls
    }

    pub(crate) fn set_balls(&mut self, count: u8) {
        self.balls = count;
    }

    pub(crate) fn set_arched(&mut self, arched: bool) {
        self.arched = arched;
    }
}
