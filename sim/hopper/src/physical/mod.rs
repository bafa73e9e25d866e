//! The hopper as rigid bodies. The world has its own tick, and rests while nothing in it moves.

mod world;

use std::f64::consts::FRAC_PI_2;

use bevy_rapier2d::prelude::RigidBody;
use rand_chacha::ChaCha8Rng;

use self::world::{HopperWorld, TICK};
use crate::{HopperSettings, geometry::Geometry};

/// The vane's top speed, in rad/s. A nominal arm's tip then moves 2 mm per tick, which the solver
/// can follow.
const VANE_SPEED_MAX: f64 = 25.0;
/// The smallest turn of the vane's target that wakes the world, in radians.
const WAKING_TURN: f64 = 0.002;
/// A vane that ends a tick this many radians short of its target is being held back.
const WEDGED_LAG: f64 = 0.01;
/// The number of ticks for which everything must be still, so that the top of a bounce does not
/// count.
const STILL_TICKS: u32 = 4;
/// The world rests anyway after this many ticks in which the motor has not turned. Frictionless
/// balls, for example, would rock for ever.
const SETTLING_TICKS_MAX: u32 = 600;

pub(crate) struct Physical {
    geometry: Geometry,
    world: HopperWorld,
    random: ChaCha8Rng,
    /// Radians of vane for each degree of motor.
    ratio: f64,
    /// Where the motor had asked the vane to be when it last woke the world.
    target: f64,
    since_tick: f64,
    ticks_since_turn: u32,
    ticks_still: u32,
    wedged: bool,
    /// The torque that moving the balls takes from the motor, in N m.
    drag: f64,
    arched: bool,
    /// Balls that have left and are yet to be reported.
    released: u8,
}

impl Physical {
    pub(crate) fn new(settings: &HopperSettings, random: ChaCha8Rng) -> Self {
        let geometry = Geometry::new(settings);
        let mut hopper = Self {
            world: HopperWorld::new(settings, &geometry),
            geometry,
            random,
            ratio: FRAC_PI_2 / f64::from(settings.counts_per_stroke),
            target: 0.0,
            since_tick: 0.0,
            ticks_since_turn: 0,
            ticks_still: 0,
            wedged: false,
            drag: 0.0,
            arched: false,
            released: 0,
        };
        hopper.set_balls(settings.balls_at_start());
        hopper
    }

    /// Drives the vane towards a motor angle for `dt` seconds, and counts the balls that leave.
    #[inline]
    pub(crate) fn turn_to(&mut self, angle: f64, dt: f64) -> u8 {
        let target = angle * self.ratio;
        if (target - self.target).abs() > WAKING_TURN {
            self.target = target;
            self.wake();
        }
        if !self.is_resting() {
            self.since_tick += dt;
            while self.since_tick >= TICK && !self.is_resting() {
                self.since_tick -= TICK;
                self.tick(target);
            }
        }
        std::mem::take(&mut self.released)
    }

    fn wake(&mut self) {
        self.ticks_since_turn = 0;
        self.ticks_still = 0;
    }

    /// Whether a step with the vane where it is would change nothing.
    #[inline]
    pub(crate) fn is_settled(&self) -> bool {
        self.is_resting() && self.released == 0
    }

    #[inline]
    fn is_resting(&self) -> bool {
        self.ticks_still >= STILL_TICKS || self.ticks_since_turn >= SETTLING_TICKS_MAX
    }

    fn tick(&mut self, target: f64) {
        let before = self.world.vane_angle();
        let speed = ((target - before) / TICK).clamp(-VANE_SPEED_MAX, VANE_SPEED_MAX);
        self.world.tick(speed);
        let after = self.world.vane_angle();
        self.wedged = (target - after).abs() > WEDGED_LAG;
        self.released += self.world.remove_balls(|centre| self.geometry.has_left(centre));

        let still = (after - before).abs() < WAKING_TURN / 10.0 && self.world.balls_are_still();
        self.ticks_still = if still { self.ticks_still + 1 } else { 0 };
        self.ticks_since_turn += 1;

        // At rest, the gears' own friction holds the balls' weight.
        let torque = if self.is_resting() { 0.0 } else { self.world.axle_torque() };
        self.drag = torque * self.ratio.to_degrees();
    }

    /// The torque in N m that moving the balls takes from the motor.
    #[inline]
    pub(crate) fn drag(&self) -> f64 {
        self.drag
    }

    /// The vane's position in motor degrees, while balls hold it back.
    #[inline]
    pub(crate) fn wedged_at(&self) -> Option<f64> {
        self.wedged.then(|| self.world.vane_angle() / self.ratio)
    }

    /// The vane's position in motor degrees, and the balls' centres.
    pub(crate) fn bodies(&self) -> (f64, Vec<[f64; 2]>) {
        (self.world.vane_angle() / self.ratio, self.world.ball_centres().collect())
    }

    pub(crate) fn balls(&self) -> u8 {
        self.world.ball_centres().len() as u8
    }

    /// Tips the hopper out, pours in `count` balls and lets them settle, in no simulated time.
    pub(crate) fn set_balls(&mut self, count: u8) {
        self.world.remove_balls(|_| true);
        let body = if self.arched { RigidBody::Fixed } else { RigidBody::Dynamic };
        let centres = self.geometry.pour(count, &mut self.random);
        // One ball goes in ahead of the rest, as it does from a hand. Two that land abreast can
        // bridge the empty pocket.
        let (first, rest) = centres.split_at(centres.len().min(1));
        for handful in [first, rest] {
            for &centre in handful {
                self.world.add_ball(centre, body);
            }
            self.settle();
        }
    }

    fn settle(&mut self) {
        self.wake();
        while !self.is_resting() {
            self.tick(self.target);
        }
    }

    /// Lets one more ball fall onto the pile.
    pub(crate) fn add_ball(&mut self) {
        let place = self.geometry.above(self.world.ball_centres(), &mut self.random);
        match place.filter(|_| !self.arched) {
            Some(centre) => {
                self.world.add_ball(centre, RigidBody::Dynamic);
                self.wake();
            }
            None => self.set_balls(self.balls() + 1),
        }
    }

    /// Takes out the highest ball, which disturbs the rest least.
    pub(crate) fn remove_ball(&mut self) {
        let top = self.world.ball_centres().max_by(|a, b| a[1].total_cmp(&b[1]));
        self.world.remove_balls(|centre| Some(centre) == top);
        self.wake();
    }

    /// Hangs all the balls above the vane's reach, or lets them down again.
    pub(crate) fn set_arched(&mut self, arched: bool) {
        if arched != self.arched {
            self.arched = arched;
            self.set_balls(self.balls());
        }
    }
}
