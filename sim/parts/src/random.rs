//! Seeded randomness that is the same on every machine.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// One device's random numbers. Each name has its own stream, so that a change to the sensor's
/// noise does not move the pins.
#[derive(Debug, Clone)]
pub struct Stream(ChaCha8Rng);

impl Stream {
    /// The stream called `name` in the run with this seed.
    pub fn new(seed: u64, name: &str) -> Self {
        let key =
            blake3::Hasher::new().update(&seed.to_le_bytes()).update(name.as_bytes()).finalize();
        Self(ChaCha8Rng::from_seed(key.into()))
    }

    /// Draws a seed for something that has a generator of its own.
    pub fn seed(mut self) -> u64 {
        self.0.random()
    }

    /// Returns the underlying generator.
    pub fn into_generator(self) -> ChaCha8Rng {
        self.0
    }

    /// Draws a number uniformly from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        self.0.random()
    }

    /// Returns true with this probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    /// Draws from a normal distribution with mean 0. It uses the Box-Muller transform, because
    /// `rand_distr` may call the platform's logarithm, which differs between machines.
    pub fn normal(&mut self, deviation: f64) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.fraction())).sqrt();
        deviation * radius * libm::cos(std::f64::consts::TAU * self.fraction())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_seed_and_name_choose_the_stream() {
        let first = |seed, name| Stream::new(seed, name).seed();
        assert_eq!(first(1, "x"), first(1, "x"));
        assert_ne!(first(1, "x"), first(1, "y"));
        assert_ne!(first(1, "x"), first(2, "x"));
    }

    #[test]
    fn normal_has_the_deviation_asked_for() {
        let mut stream = Stream::new(1, "test");
        let variance = (0..20_000).map(|_| stream.normal(3.0).powi(2)).sum::<f64>() / 20_000.0;
        assert!((variance.sqrt() - 3.0).abs() < 0.06, "{variance}");
    }
}
