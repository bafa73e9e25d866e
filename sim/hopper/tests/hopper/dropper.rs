//! A stand-in for the robot: an NXT motor that feels the hopper's load, and the listing's strokes.

use boardbench_hopper::{Hopper, HopperSettings};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub(crate) const DT: f64 = 0.001;
pub(crate) const STROKE: f64 = 350.0;

const INERTIA: f64 = 0.00132;
pub(crate) const STALL_TORQUE: f64 = 0.37;
/// The motor's unloaded speed at full duty, in degrees per second.
const FREE_SPEED: f64 = 950.0;

pub(crate) fn both_models() -> [HopperSettings; 2] {
    [HopperSettings::nominal(), HopperSettings::ideal()]
}

pub(crate) struct Dropper {
    pub(crate) hopper: Hopper,
    pub(crate) angle: f64,
    speed: f64,
    /// The load in the latest step.
    pub(crate) load: f64,
    /// The work done against the load so far, in joules.
    pub(crate) work: f64,
    /// The speed that the regulator aims for, in degrees a second.
    pub(crate) cruise: f64,
    /// Where a forward stroke starts.
    home: f64,
}

/// The outcome of a move.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Outcome {
    pub(crate) released: u32,
    /// The motor angle at which the first ball left.
    pub(crate) released_at: Option<f64>,
    /// The motor was still short of its target a second after it was due.
    pub(crate) stalled: bool,
}

impl Dropper {
    pub(crate) fn new(settings: &HopperSettings, seed: u64) -> Self {
        settings.check().expect("the settings are in range");
        let hopper = Hopper::new(settings, ChaCha8Rng::seed_from_u64(seed));
        Self { hopper, angle: 0.0, speed: 0.0, load: 0.0, work: 0.0, cruise: 400.0, home: 0.0 }
    }

    /// A dropper that has made its start-up stroke.
    pub(crate) fn started(settings: &HopperSettings, seed: u64) -> Self {
        let mut dropper = Self::new(settings, seed);
        dropper.start_up();
        dropper
    }

    pub(crate) fn start_up(&mut self) -> Outcome {
        self.home -= STROKE;
        self.turn_to(self.home).then(self.wait(1.0))
    }

    /// Fills the hopper, and waits for the balls to settle.
    pub(crate) fn refill(&mut self) -> Outcome {
        self.hopper.refill();
        self.wait(6.0)
    }

    /// One stroke out and back, and a pause.
    pub(crate) fn cycle(&mut self) -> Outcome {
        let out = self.turn_to(self.home + STROKE);
        if out.stalled {
            return out;
        }
        out.then(self.turn_to(self.home)).then(self.wait(1.0))
    }

    /// Runs at the cruising speed, and slows so as to land within two counts of `target`.
    pub(crate) fn turn_to(&mut self, target: f64) -> Outcome {
        let mut outcome = Outcome::default();
        let limit = (target - self.angle).abs() / self.cruise + 1.0;
        for _ in 0..(limit / DT) as u32 {
            if (target - self.angle).abs() < 2.0 {
                return outcome;
            }
            let wanted = (25.0 * (target - self.angle)).clamp(-self.cruise, self.cruise);
            let duty = (wanted + 4.0 * (wanted - self.speed)) / FREE_SPEED;
            outcome = outcome.then(self.step(duty.clamp(-1.0, 1.0)));
        }
        Outcome { stalled: true, ..outcome }
    }

    /// Brakes for a time in seconds.
    pub(crate) fn wait(&mut self, time: f64) -> Outcome {
        (0..(time / DT) as u32).fold(Outcome::default(), |sum, _| sum.then(self.step(0.0)))
    }

    fn step(&mut self, duty: f64) -> Outcome {
        let step = self.hopper.step(self.angle, self.speed, DT);
        let torque = STALL_TORQUE * (duty - self.speed / FREE_SPEED) - step.load;
        self.load = step.load;
        self.work += step.load * self.speed.to_radians() * DT;
        self.speed += (torque / INERTIA).to_degrees() * DT;
        self.angle += self.speed * DT;
        let released_at = (step.released > 0).then_some(self.angle);
        Outcome { released: step.released.into(), released_at, stalled: false }
    }
}

impl Outcome {
    pub(crate) fn then(self, next: Self) -> Self {
        Self {
            released: self.released + next.released,
            released_at: self.released_at.or(next.released_at),
            stalled: self.stalled || next.stalled,
        }
    }
}
