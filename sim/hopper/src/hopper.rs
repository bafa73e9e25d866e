//! One face for both models, and the faults that can be injected into either.

use rand_chacha::ChaCha8Rng;

use crate::{HopperSettings, gears::Gears, statistical::Statistical};

/// A hopper on the dropper motor's shaft.
pub struct Hopper {
    model: Statistical,
    gears: Gears,
    capacity: u8,
    angle: f64,
    blocked_at: Option<f64>,
    doubling: bool,
}

/// What the hopper did in one step.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct HopperStep {
    /// Torque on the motor shaft in N m. Positive opposes forward turning.
    pub load: f64,
    /// Balls that left in this step.
    pub released: u8,
}

/// An injected fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    /// The balls hang above the vane, which turns and releases none.
    Arch,
    /// The vane is blocked where it is, so the motor stalls.
    Stall,
    /// A stroke that gives a ball gives a second, if there is one.
    Double,
}

impl Hopper {
    /// A full hopper.
    pub fn new(settings: &HopperSettings, random: ChaCha8Rng) -> Self {
        Self {
            model: Statistical::new(settings, random),
            gears: Gears::new(settings),
            capacity: settings.capacity,
            angle: 0.0,
            blocked_at: None,
            doubling: false,
        }
    }

    /// Advances by `dt` seconds.
    pub fn step(&mut self, angle: f64, speed: f64, _dt: f64) -> HopperStep {
        self.angle = self.blocked_at.unwrap_or(angle);
        let mut released = self.model.turn_to(self.angle);
        if self.doubling && released == 1 && self.model.balls() > 0 {
            self.model.set_balls(self.model.balls() - 1);
            released = 2;
        }
        HopperStep { load: self.gears.load(angle - self.angle, speed), released }
    }

    /// The balls still inside.
    pub fn balls(&self) -> usize {
        self.model.balls().into()
    }

    /// Fills the hopper to capacity.
    pub fn refill(&mut self) {
        self.model.set_balls(self.capacity);
    }

    /// Takes all the balls out, releasing none.
    pub fn empty(&mut self) {
        self.model.set_balls(0);
    }

    /// Starts or ends an injected fault.
    pub fn set_cue(&mut self, cue: Cue, active: bool) {
        match cue {
            Cue::Arch => self.model.set_arched(active),
            Cue::Stall => self.blocked_at = active.then_some(self.angle),
            Cue::Double => self.doubling = active,
        }
    }
}
