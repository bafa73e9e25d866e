//! The hopper as one random draw a stroke. Strokes are independent, and the vane never wedges.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::HopperSettings;

pub(crate) struct Statistical {
    random: ChaCha8Rng,
    jam_rate: f64,
    double_rate: f64,
    balls: u8,
    arched: bool,
}

impl Statistical {
    pub(crate) fn new(settings: &HopperSettings, random: ChaCha8Rng) -> Self {
        Self {
            random,
            jam_rate: settings.jam_rate.0,
            double_rate: settings.double_rate.0,
            balls: settings.balls_at_start(),
            arched: false,
        }
    }

    /// Draws the number of balls that leave when a loaded pocket reaches the outlet.
    pub(crate) fn draw(&mut self) -> u8 {
        // Both are always drawn, so that neither a rate nor a fault shifts the random numbers of
        // later strokes.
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
