//! The hopper as rigid bodies. The world has its own tick, and rests while nothing in it moves.

mod world;

use std::f64::consts::FRAC_PI_2;

use rand_chacha::ChaCha8Rng;

use self::world::{HopperWorld, TICK, Touches};
use crate::{
    Bodies, HopperSettings,
    geometry::{Geometry, Point},
    released::Released,
};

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
/// The jam bar's speed, in mm/s. It lifts a ball out of the pocket before a stroke that begins at
/// the same moment can carry it off, and throws the pile only 2 mm.
const JAM_BAR_SPEED: f64 = 200.0;
/// The speed in mm/s at which the bar is pulled out through the ramp. The balls then come down one
/// by one; a whole layer that fell at once would often bridge the pocket, or wedge the vane.
const JAM_BAR_PULL_SPEED: f64 = 150.0;
/// A jam bar that is less than this many millimetres short of its place has arrived.
const JAM_BAR_TOLERANCE: f64 = 0.01;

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
    is_arched: bool,
    /// The places of the balls that will be poured in once the first has come to rest.
    handful: Vec<Point>,
    ticks_since_pour: u32,
    /// Balls that have left and are yet to be reported.
    released: Released,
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
            is_arched: false,
            handful: Vec::new(),
            ticks_since_pour: 0,
            released: Released::default(),
        };
        // The first load has settled before the run begins.
        hopper.set_balls(settings.balls_at_start());
        while !hopper.is_resting() {
            hopper.tick(0.0);
        }
        hopper
    }

    /// Drives the vane towards a motor angle for `dt` seconds, and counts the balls that leave.
    #[inline]
    pub(crate) fn turn_to(&mut self, angle: f64, dt: f64) -> Released {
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
        self.is_resting() && self.released == Released::default()
    }

    #[inline]
    fn is_resting(&self) -> bool {
        self.ticks_still >= STILL_TICKS || self.ticks_since_turn >= SETTLING_TICKS_MAX
    }

    fn tick(&mut self, target: f64) {
        let before = self.world.vane_angle();
        let speed = ((target - before) / TICK).clamp(-VANE_SPEED_MAX, VANE_SPEED_MAX);
        let is_bar_moving = self.move_jam_bar();
        self.world.tick(speed);
        let after = self.world.vane_angle();
        self.wedged = (target - after).abs() > WEDGED_LAG;
        self.released.slipped += self.world.remove_balls(|centre, touches| {
            touches == Touches::Nothing && self.geometry.has_left(centre)
        });
        self.released.carried += self.world.remove_balls(|at, _| self.geometry.has_left(at));

        let still = (after - before).abs() < WAKING_TURN / 10.0 && self.world.balls_are_still();
        self.ticks_still = if still && !is_bar_moving { self.ticks_still + 1 } else { 0 };
        self.ticks_since_turn += 1;
        if !self.handful.is_empty() {
            self.ticks_since_pour += 1;
            if self.is_resting() || self.ticks_since_pour >= SETTLING_TICKS_MAX {
                self.pour_handful();
            }
        }

        // At rest, the gears' own friction holds the balls' weight.
        let torque = if self.is_resting() { 0.0 } else { self.world.axle_torque() };
        self.drag = torque * self.ratio.to_degrees();
    }

    /// Drives the jam bar for the next tick, and returns whether it is still moving.
    fn move_jam_bar(&mut self) -> bool {
        let Some([x, y]) = self.world.jam_bar_offset() else { return false };
        if !self.is_arched {
            self.pull_jam_bar(-x);
            return true;
        }
        let is_rising = -y > JAM_BAR_TOLERANCE;
        let speed = if is_rising { JAM_BAR_SPEED.min(-y / TICK) } else { 0.0 };
        self.world.drive_jam_bar([0.0, speed]);
        if is_rising {
            // The bar would crush such a ball against the lip.
            self.world.set_touches(|centre, touches| match touches {
                Touches::Everything if self.geometry.is_under_lip(centre) => {
                    Touches::AllButTheJamBar
                }
                other => other,
            });
        }
        is_rising
    }

    fn pull_jam_bar(&mut self, pulled: f64) {
        let [[left, _], [right, _], ..] = self.geometry.jam_bar;
        if pulled < right - left {
            self.world.drive_jam_bar([-JAM_BAR_PULL_SPEED, 0.0]);
        } else {
            self.remove_jam_bar();
        }
    }

    fn remove_jam_bar(&mut self) {
        self.world.remove_jam_bar();
        self.world.set_touches(|_, touches| match touches {
            Touches::AllButTheJamBar => Touches::Everything,
            other => other,
        });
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

    pub(crate) fn bodies(&self) -> Bodies {
        let risen = |depth: f64| (1.0 - depth / self.geometry.jam_height()).clamp(0.0, 1.0);
        Bodies {
            vane: self.world.vane_angle().to_degrees(),
            balls: self.world.ball_centres().collect(),
            jam_bar: self.world.jam_bar_offset().map_or(0.0, |[_, y]| risen(-y)),
            jam_bar_pulled: self.world.jam_bar_offset().map_or(0.0, |[x, _]| -x),
            ..Bodies::default()
        }
    }

    /// The number of balls, with those that are being poured in.
    pub(crate) fn balls(&self) -> u8 {
        (self.world.balls().len() + self.handful.len()) as u8
    }

    /// Tips the hopper out, and begins to pour in `count` balls.
    pub(crate) fn set_balls(&mut self, count: u8) {
        self.world.remove_balls(|_, _| true);
        self.handful = self.geometry.pour(count, &mut self.random);
        self.ticks_since_pour = 0;
        // One ball goes in ahead of the rest, as it does from a hand. Two that land abreast can
        // bridge the empty pocket.
        if !self.handful.is_empty() {
            let first = self.handful.remove(0);
            self.drop_in(first);
        }
        self.wake();
    }

    fn pour_handful(&mut self) {
        for centre in std::mem::take(&mut self.handful) {
            self.drop_in(centre);
        }
    }

    fn drop_in(&mut self, centre: Point) {
        let is_jammed = self.world.jam_bar_offset().is_some();
        self.world.add_ball(if is_jammed { self.geometry.above_jam_bar(centre) } else { centre });
        self.wake();
    }

    /// Lets one more ball fall onto the pile.
    pub(crate) fn add_ball(&mut self) {
        self.pour_handful();
        match self.geometry.above(self.world.ball_centres(), &mut self.random) {
            Some(centre) => self.drop_in(centre),
            None => self.set_balls(self.balls() + 1),
        }
    }

    /// Lets the lowest ball, if there is one, fall out beside the vane.
    pub(crate) fn slip_ball(&mut self) {
        let held = self.world.balls().filter(|&(_, touches)| touches != Touches::Nothing);
        let lowest = held.map(|(centre, _)| centre).min_by(|a, b| a[1].total_cmp(&b[1]));
        self.world.set_touches(
            |centre, touches| if Some(centre) == lowest { Touches::Nothing } else { touches },
        );
        self.wake();
    }

    /// Begins to lift the balls out of the vane's reach on a bar, or to pull that bar out.
    pub(crate) fn set_arched(&mut self, is_arched: bool) {
        if std::mem::replace(&mut self.is_arched, is_arched) == is_arched {
            return;
        }
        if is_arched {
            // The bar of an earlier jam may still be on its way out.
            self.remove_jam_bar();
            self.world.add_jam_bar(&self.geometry.jam_bar, self.geometry.jam_height());
        }
        self.wake();
    }
}
