//! Persistence of vision: Watson's (1986) low-pass filter of nine equal stages.
//!
//! Each pulse's light is shared between the two nearest nodes of a fine grid in time, which keeps
//! its amount and its timing. The filter is applied to the recent nodes only when asked.

use boardbench_units::Time;

use super::dies::{self, Each};

const STAGES: i32 = 9;
const NODES_PER_TIME_CONSTANT: f64 = 5.0;
/// The filter's length. What lies beyond is under a ten-thousandth of its weight.
const TAPS: usize = 128;
const KEPT_NODES: usize = 512;
/// How far back the picture can still be asked for.
const REACH: usize = KEPT_NODES - TAPS - 2;
/// LEDs that are filtered together: as many as fit in a processor's vector registers.
const BLOCK: usize = 32;

pub(super) struct Eye {
    /// Nanoseconds from one node to the next.
    spacing: u64,
    per_spacing: f32,
    /// For each block, a ring of nodes. Each holds the mean light of its share of time, in mcd.
    rings: Box<[[[f32; BLOCK]; KEPT_NODES]; dies::COUNT / BLOCK]>,
    /// The last node at or before the present, and the nanoseconds since.
    node: usize,
    past_node: u64,
    /// By colour: what an LED lit since that node would have given it, and the next. An LED takes
    /// this off as it lights and adds it as it goes dark, so that the others cost nothing.
    running: [[f32; 2]; 2],
    lit: u128,
    impulse: Vec<f32>,
}

impl Eye {
    pub(super) fn new(time_constant: Time) -> Self {
        let impulse = |tap: usize| {
            let time = tap as f64 / NODES_PER_TIME_CONSTANT;
            libm::pow(time, (STAGES - 1).into()) * libm::exp(-time)
        };
        let total: f64 = (0..TAPS).map(impulse).sum();
        let spacing = (time_constant.0 * 1e9 / NODES_PER_TIME_CONSTANT) as u64;
        Self {
            spacing,
            per_spacing: 1.0 / spacing as f32,
            rings: Box::new([[[0.0; BLOCK]; KEPT_NODES]; _]),
            // Starting a whole ring in leaves darkness to look back on.
            node: KEPT_NODES,
            past_node: 0,
            running: [[0.0; 2]; 2],
            lit: 0,
            impulse: (0..TAPS).map(|tap| (impulse(tap) / total) as f32).collect(),
        }
    }

    /// How long a change takes to fade from sight altogether, in nanoseconds.
    pub(super) fn memory(&self) -> u64 {
        TAPS as u64 * self.spacing
    }

    /// The share of a sine's swing that is seen.
    pub(super) fn gain(&self, hertz: f64) -> f64 {
        let radians =
            std::f64::consts::TAU * hertz * self.spacing as f64 * NODES_PER_TIME_CONSTANT / 1e9;
        libm::pow(1.0 + radians * radians, -f64::from(STAGES) / 2.0)
    }

    #[inline]
    pub(super) fn switch(&mut self, die: usize, is_on: bool) {
        self.lit ^= 1 << die;
        self.credit(die, if is_on { -1.0 } else { 1.0 });
    }

    #[inline]
    fn credit(&mut self, die: usize, sign: f32) {
        let ring = &mut self.rings[die / BLOCK % self.rings.len()];
        for (node, light) in (self.node..).zip(self.running[dies::colour(die)]) {
            ring[node % KEPT_NODES][die % BLOCK] += sign * light;
        }
    }

    /// Time passes, in which each lit LED gives its colour's light.
    #[inline]
    pub(super) fn shine(&mut self, mut nanos: u64, light: [f32; 2]) {
        while nanos > 0 {
            let part = nanos.min(self.spacing - self.past_node);
            let amount = part as i32 as f32 * self.per_spacing;
            let middle = self.past_node as i32 as f32 * self.per_spacing + amount / 2.0;
            for (running, light) in self.running.iter_mut().zip(light) {
                running[0] += light * amount * (1.0 - middle);
                running[1] += light * amount * middle;
            }
            (nanos, self.past_node) = (nanos - part, self.past_node + part);
            if self.past_node == self.spacing {
                self.pass_node();
            }
        }
    }

    fn pass_node(&mut self) {
        dies::each(self.lit).for_each(|die| self.credit(die, 1.0));
        (self.node, self.past_node, self.running) = (self.node + 1, 0, [[0.0; 2]; 2]);
        for ring in self.rings.iter_mut() {
            ring[(self.node + 1) % KEPT_NODES] = [0.0; BLOCK];
        }
    }

    /// What is seen now, averaged over the last `span` nanoseconds.
    pub(super) fn see(&self, span: u64) -> Each<f32> {
        let span = ((span + self.spacing / 2) / self.spacing).min(REACH as u64) as usize;
        if span <= 1 {
            return self.filter(self.node, &self.impulse);
        }
        let impulse = |tap: Option<usize>| {
            tap.and_then(|tap| self.impulse.get(tap)).map_or(0.0, |&one| f64::from(one))
        };
        let weights = (0..TAPS + span - 1).scan(0.0, |sum, tap| {
            *sum += impulse(Some(tap)) - impulse(tap.checked_sub(span));
            Some((*sum / span as f64) as f32)
        });
        self.filter(self.node, &Vec::from_iter(weights))
    }

    /// What was seen at every fourth node after `start`: often enough for anything that the
    /// filter lets through.
    pub(super) fn seen_since(&self, start: u64) -> impl Iterator<Item = Each<f32>> {
        let first = ((start / self.spacing) as usize + KEPT_NODES).max(self.node - REACH) + 1;
        let nodes = (first.next_multiple_of(4)..=self.node).step_by(4);
        nodes.map(|node| self.filter(node, &self.impulse))
    }

    /// When an LED last rose through half of the brightness that it has now.
    pub(super) fn half_risen(&self, die: usize) -> Option<u64> {
        let light =
            |back: usize| self.rings[die / BLOCK][(self.node - back) % KEPT_NODES][die % BLOCK];
        let history = Vec::from_iter((0..REACH + TAPS).map(light));
        let level = |back: usize| -> f32 {
            self.impulse.iter().zip(&history[back..]).map(|(weight, light)| weight * light).sum()
        };
        let half = level(0) / 2.0;
        let back = (1..REACH.min(self.node - KEPT_NODES)).find(|&back| level(back) < half)?;
        let fraction = (half - level(back)) / (level(back - 1) - level(back));
        let below = (self.node - KEPT_NODES - back) as u64;
        Some(below * self.spacing + (fraction * self.spacing as f32) as u64)
    }

    fn filter(&self, node: usize, weights: &[f32]) -> Each<f32> {
        let mut seen = [0.0; dies::COUNT];
        for (ring, seen) in self.rings.iter().zip(seen.chunks_exact_mut(BLOCK)) {
            let mut sums = [0.0; BLOCK];
            for (tap, weight) in weights.iter().enumerate() {
                let lights = &ring[(node - tap) % KEPT_NODES];
                sums = std::array::from_fn(|n| sums[n] + weight * lights[n]);
            }
            // Rounding can leave a dark LED a trace below zero.
            seen.copy_from_slice(&sums.map(|sum: f32| sum.max(0.0)));
        }
        seen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn eye() -> Eye {
        let mut eye = Eye::new(Time(0.00494));
        eye.switch(0, true);
        eye
    }

    #[test]
    fn a_sine_comes_through_with_the_filters_published_gain() {
        for (hertz, gain) in
            [(10.0, 0.66), (20.0, 0.23), (30.0, 0.060), (40.0, 0.015), (50.0, 0.004)]
        {
            let (mut eye, mut highest) = (eye(), 0.0f32);
            for step in 1..=10_000u32 {
                let phase = std::f64::consts::TAU * hertz * f64::from(step) * 1e-4;
                eye.shine(100_000, [1.0 + libm::sin(phase) as f32; 2]);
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
            for _ in 0..400_000_000 / period {
                eye.shine(period / 8, [8.0; 2]);
                eye.switch(0, false);
                eye.shine(period - period / 8, [8.0; 2]);
                eye.switch(0, true);
            }
            assert!(eye.seen_since(200_000_000).all(|seen| (seen[0] - 1.0).abs() < 5e-4));
        }
    }

    #[test]
    fn a_step_is_half_seen_after_the_filters_median_delay() {
        let mut eye = eye();
        eye.shine(100_000_000, [0.0; 2]);
        eye.shine(200_000_000, [1.0; 2]);
        let median = 8.669 * 4.94e6;
        assert!((eye.half_risen(0).unwrap() as f64 - 1e8 - median).abs() < 1e5);
    }
}
