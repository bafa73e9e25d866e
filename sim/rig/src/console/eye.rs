//! Persistence of vision: Watson's (1986) low-pass filter of nine equal stages.
//!
//! Each pulse's light is shared between the two nearest nodes of a fine grid in time, which keeps
//! its amount and its timing. The filter is applied to the recent nodes only when asked.

use boardbench_units::Time;

use super::dies::{self, Each};

const STAGES: i32 = 9;
const NODES_PER_TIME_CONSTANT: f64 = 5.0;
/// The filter's length. What lies beyond is under a ten-thousandth of its weight.
const TAPS: u64 = 128;
const KEPT_NODES: u64 = 512;
/// How far back the picture can still be asked for.
const REACH: u64 = KEPT_NODES - TAPS - 2;

pub(super) struct Eye {
    /// Nanoseconds from one node to the next.
    spacing: u64,
    /// A ring. Each node holds the mean light of its share of time, in mcd.
    nodes: Vec<Each<f32>>,
    /// The last node at or before the present.
    node: u64,
    now: u64,
    /// The response to a step, at each node after it.
    rise: Vec<f32>,
}

impl Eye {
    pub(super) fn new(time_constant: Time) -> Self {
        let impulse = |tap: u64| {
            let time = tap as f64 / NODES_PER_TIME_CONSTANT;
            libm::pow(time, (STAGES - 1).into()) * libm::exp(-time)
        };
        let total: f64 = (0..TAPS).map(impulse).sum();
        let rise = (0..TAPS).scan(0.0, |sum, tap| {
            *sum += impulse(tap) / total;
            Some(*sum as f32)
        });
        Self {
            spacing: (time_constant.0 * 1e9 / NODES_PER_TIME_CONSTANT) as u64,
            nodes: vec![[0.0; dies::COUNT]; KEPT_NODES as usize],
            // Starting a whole ring in leaves darkness to look back on.
            node: KEPT_NODES,
            now: 0,
            rise: rise.collect(),
        }
    }

    /// How long a change takes to fade from sight altogether, in nanoseconds.
    pub(super) fn memory(&self) -> u64 {
        TAPS * self.spacing
    }

    /// These LEDs shine from the present until `end`.
    #[inline]
    pub(super) fn shine(&mut self, end: u64, lit: u128, light: [f32; 2]) {
        while self.now < end {
            let node_time = self.time_of(self.node);
            let until = end.min(node_time + self.spacing);
            let per_spacing = 1.0 / self.spacing as f32;
            let amount = (until - self.now) as u32 as f32 * per_spacing;
            let middle = (self.now + until - 2 * node_time) as u32 as f32 * per_spacing / 2.0;
            for (node, share) in [(self.node, 1.0 - middle), (self.node + 1, middle)] {
                let (node, weight) = (&mut self.nodes[slot(node)], amount * share);
                dies::each(lit).for_each(|die| node[die] += weight * light[dies::colour(die)]);
            }
            self.now = until;
            if until == node_time + self.spacing {
                self.node += 1;
                self.nodes[slot(self.node + 1)] = [0.0; dies::COUNT];
            }
        }
    }

    #[inline]
    fn time_of(&self, node: u64) -> u64 {
        (node - KEPT_NODES) * self.spacing
    }

    /// What is seen now, averaged over the last `span` nanoseconds.
    pub(super) fn see(&self, span: u64) -> Each<f32> {
        self.see_at(self.node, (span + self.spacing / 2) / self.spacing)
    }

    /// What was seen at every fourth node after `start`: often enough for anything that the
    /// filter lets through.
    pub(super) fn seen_since(&self, start: u64) -> impl Iterator<Item = Each<f32>> {
        let first = (start / self.spacing + KEPT_NODES + 1).max(self.node - REACH + 1);
        (first.next_multiple_of(4)..=self.node).step_by(4).map(|node| self.see_at(node, 1))
    }

    /// When an LED last rose through half of the brightness that it has now.
    pub(super) fn half_risen(&self, die: usize) -> Option<u64> {
        let level = |node: u64| -> f32 {
            (0..TAPS).map(|tap| self.weight(tap, 1) * self.nodes[slot(node - tap)][die]).sum()
        };
        let half = level(self.node) / 2.0;
        let oldest = (self.node - REACH).max(KEPT_NODES);
        let below = (oldest..self.node).rev().find(|&node| level(node) < half)?;
        let fraction = (half - level(below)) / (level(below + 1) - level(below));
        Some(self.time_of(below) + (fraction * self.spacing as f32) as u64)
    }

    fn see_at(&self, node: u64, span: u64) -> Each<f32> {
        let span = span.clamp(1, REACH);
        let mut seen = [0.0; dies::COUNT];
        for tap in 0..TAPS + span - 1 {
            let weight = self.weight(tap, span);
            for (seen, light) in seen.iter_mut().zip(&self.nodes[slot(node - tap)]) {
                *seen += weight * light;
            }
        }
        seen
    }

    /// The filter followed by a mean over `span` nodes.
    #[inline]
    fn weight(&self, tap: u64, span: u64) -> f32 {
        let rise = |tap: u64| self.rise[tap.min(TAPS - 1) as usize];
        (rise(tap) - tap.checked_sub(span).map_or(0.0, rise)) / span as f32
    }
}

#[inline]
fn slot(node: u64) -> usize {
    (node % KEPT_NODES) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    fn eye() -> Eye {
        Eye::new(Time(0.00494))
    }

    #[test]
    fn a_sine_comes_through_with_the_filters_published_gain() {
        for (hertz, gain) in
            [(10.0, 0.66), (20.0, 0.23), (30.0, 0.060), (40.0, 0.015), (50.0, 0.004)]
        {
            let (mut eye, mut highest) = (eye(), 0.0f32);
            for step in 1..=10_000u32 {
                let phase = std::f64::consts::TAU * hertz * f64::from(step) * 1e-4;
                eye.shine(u64::from(step) * 100_000, 1, [1.0 + libm::sin(phase) as f32; 2]);
                if step > 2000 && step % 10 == 0 {
                    highest = highest.max(eye.see(0)[0]);
                }
            }
            assert!(((highest - 1.0) / gain - 1.0).abs() < 0.04, "{hertz} Hz: {highest}");
        }
    }

    #[test]
    fn fast_pulses_look_like_their_mean_whatever_their_beat_with_the_grid() {
        for period in [8_000_000, 1_000_000, 988_000, 975_000, 494_100] {
            let mut eye = eye();
            for start in (0..400_000_000).step_by(period as usize) {
                eye.shine(start + period / 8, 1, [8.0; 2]);
                eye.shine(start + period, 0, [8.0; 2]);
            }
            assert!(eye.seen_since(200_000_000).all(|seen| (seen[0] - 1.0).abs() < 5e-4));
        }
    }

    #[test]
    fn a_step_is_half_seen_after_the_filters_median_delay() {
        let mut eye = eye();
        eye.shine(100_000_000, 0, [1.0; 2]);
        eye.shine(300_000_000, 1, [1.0; 2]);
        let median = 8.669 * 4.94e6;
        assert!((eye.half_risen(0).unwrap() as f64 - 1e8 - median).abs() < 1e5);
    }
}
