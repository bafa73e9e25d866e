//! The interface to both models, and the faults that can be injected into either.

use rand_chacha::ChaCha8Rng;

use crate::{
    Bodies, HopperSettings, gears::Gears, model::Model, pockets::Pockets, released::Released,
};

/// A hopper on the dropper motor's shaft.
pub struct Hopper {
    model: Model,
    gears: Gears,
    pockets: Pockets,
    capacity: u8,
    counts_per_stroke: u16,
    /// The motor angle that the vane was last driven towards.
    angle: f64,
    blocked_at: Option<f64>,
    arched: bool,
    doubling: bool,
}

/// What the hopper did in one step.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct HopperStep {
    /// Torque on the motor shaft in N m. Positive opposes forward turning.
    pub load: f64,
    /// The number of balls that left in this step.
    pub released: u8,
    /// How many of those balls left only because of [`HopperFault::Double`] or
    /// [`Hopper::shake_out`].
    pub extra: u8,
    /// Whether a ball was due: a loaded pocket came to the outlet, or something kept it away.
    pub was_due: bool,
}

/// An injected fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HopperFault {
    /// A bar across the throat holds the balls above the vane, which turns and releases none.
    Arch,
    /// The vane is blocked where it is, so the motor stalls.
    Stall,
    /// A stroke that gives a ball gives a second, if there is one.
    Double,
}

impl Hopper {
    /// Creates a settled hopper with its first load, with the motor at angle 0 and the vane in a
    /// rest position. `settings` must have passed [`HopperSettings::check`]; `random` decides how
    /// the balls lie.
    pub fn new(settings: &HopperSettings, random: ChaCha8Rng) -> Self {
        Self {
            model: Model::new(settings, random),
            gears: Gears::new(settings),
            pockets: Pockets::new(settings.counts_per_stroke),
            capacity: settings.capacity,
            counts_per_stroke: settings.counts_per_stroke,
            angle: 0.0,
            blocked_at: None,
            arched: false,
            doubling: false,
        }
    }

    /// Advances by `dt` seconds, with the motor shaft at `angle` degrees and turning at `speed`
    /// degrees a second. Forward, the direction that releases balls, is positive.
    #[inline]
    pub fn step(&mut self, angle: f64, speed: f64, dt: f64) -> HopperStep {
        self.angle = self.blocked_at.unwrap_or(angle);
        let is_at_outlet = self.pockets.turn_to(self.angle);
        let Released { carried, slipped } = self.model.turn_to(self.angle, dt, is_at_outlet);
        let extra =
            slipped + if self.doubling && carried == 1 { self.model.slip_ball() } else { 0 };
        let held_at = self.blocked_at.or_else(|| self.model.wedged_at());
        let wind_up = held_at.map_or(0.0, |vane| self.gears.load(angle - vane, speed));
        let was_due = is_at_outlet || wind_up > 0.0;
        HopperStep { load: self.model.drag() + wind_up, released: carried + extra, extra, was_due }
    }

    /// Whether a step with the motor at rest at `angle` would change nothing, and so can be
    /// skipped.
    #[inline]
    pub fn is_settled(&self, angle: f64) -> bool {
        self.blocked_at.is_none() && self.angle == angle && self.model.is_settled()
    }

    /// The number of balls still inside.
    pub fn balls(&self) -> usize {
        self.model.balls().into()
    }

    /// Where its moving parts are.
    pub fn bodies(&self) -> Bodies {
        let bodies = match &self.model {
            #[cfg(feature = "physics")]
            Model::Physical(model) => model.bodies(),
            Model::Statistical(_) => Bodies {
                vane: 90.0 * self.angle / f64::from(self.counts_per_stroke),
                jam_bar: self.arched.into(),
                ..Bodies::default()
            },
        };
        Bodies { is_vane_pinned: self.blocked_at.is_some(), ..bodies }
    }

    /// Fills the hopper to capacity. The balls are poured afresh, which clears a natural jam. In
    /// the physical model they fall during the steps that follow.
    pub fn refill(&mut self) {
        self.model.set_balls(self.capacity);
    }

    /// Whether it has a ball, and no injected fault prevents its release.
    pub fn could_feed(&self) -> bool {
        !self.arched && self.blocked_at.is_none() && self.model.balls() > 0
    }

    /// Whether balls hold the vane back.
    #[inline]
    pub fn is_wedged(&self) -> bool {
        self.model.wedged_at().is_some()
    }

    /// Lets one ball out past the vane, if there is one, and returns whether it has left at once.
    /// A physical ball has to fall first, and is released in a later step.
    pub fn shake_out(&mut self) -> bool {
        self.model.slip_ball() > 0
    }

    /// Whether it holds fewer balls than it can.
    pub fn has_room(&self) -> bool {
        self.model.balls() < self.capacity
    }

    /// Drops one more ball in from above, if there is room.
    pub fn add_ball(&mut self) {
        if self.has_room() {
            self.model.add_ball();
        }
    }

    /// Takes all the balls out, releasing none.
    pub fn empty(&mut self) {
        self.model.set_balls(0);
    }

    /// Starts or ends an injected fault.
    pub fn set_fault(&mut self, fault: HopperFault, active: bool) {
        match fault {
            HopperFault::Arch => {
                self.arched = active;
                self.model.set_arched(active);
            }
            HopperFault::Stall => self.blocked_at = active.then_some(self.angle),
            HopperFault::Double => self.doubling = active,
        }
    }
}
