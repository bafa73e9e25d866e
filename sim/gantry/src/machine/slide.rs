//! One axis as it moves: backlash, skipped teeth and end stops. Nothing bends or rebounds.

use std::ops::RangeInclusive;

use boardbench_core::Axis;
use boardbench_parts::{Load, Motor, Stream};

use super::{AxisSettings, Drive, GantryEvent, GantrySettings, pins::PinRow};

/// A start or stop is hard when the motor's torque passes this many newton metres.
const HARD_TORQUE: f64 = 0.25;
/// Millimetres that the carriage must back away before an end stop can be hit anew.
const END_STOP_CLEARANCE: f64 = 0.5;
/// The fraction of a motor's work that a screw passes on (assumed).
const SCREW_EFFICIENCY: f64 = 0.3;
/// How fast a knock moves the carriage, in millimetres a second (assumed).
const KNOCK_SPEED: f64 = 400.0;

#[derive(Debug)]
pub(super) struct Slide {
    axis: Axis,
    /// This is negative on a reversed axis.
    millimetres_per_degree: f64,
    half_backlash: f64,
    travel: RangeInclusive<f64>,
    skip_chance: f64,
    /// The motor's torque at which a wheel spins. It is infinite for the other drives.
    grip: f64,
    /// The torque with which a spinning wheel holds the motor back.
    drag: f64,
    /// The highest position that the motor has turned at.
    pub(super) furthest: f64,
    /// The motor's angle at the last step.
    angle: f64,
    /// Where the carriage would be with no backlash.
    driven: f64,
    position: f64,
    /// Millimetres that the drive has yet to turn without moving the carriage.
    slipping: f64,
    /// Millimetres that a knock has yet to move the carriage.
    knocked: f64,
    straining: bool,
    at_end_stop: bool,
    pub(super) blocked: bool,
    pub(super) pins: PinRow,
    random: Stream,
}

impl Slide {
    pub(super) fn new(gantry: &GantrySettings, axis: Axis, seed: u64) -> Self {
        let settings = gantry.axis(axis);
        let start = settings.start.millimetres(gantry.board.pitch);
        let direction = if settings.reversed { -1.0 } else { 1.0 };
        Self {
            axis,
            millimetres_per_degree: direction * settings.millimetres_per_degree(),
            half_backlash: settings.backlash.0 / 2.0,
            travel: gantry.travel(axis),
            skip_chance: if settings.drive == Drive::Screw { 0.0 } else { settings.skip_chance.0 },
            grip: match settings.drive {
                Drive::Wheel => settings.wheel_grip.0 * metres_per_radian(settings),
                _ => f64::INFINITY,
            },
            drag: 0.0,
            furthest: f64::NEG_INFINITY,
            angle: 0.0,
            driven: start,
            position: start,
            slipping: 0.0,
            knocked: 0.0,
            straining: false,
            at_end_stop: false,
            blocked: false,
            pins: PinRow::new(gantry, axis, start, Stream::new(seed, &format!("{axis} pins"))),
            random: Stream::new(seed, &format!("{axis} gears")),
        }
    }

    /// The carriage's mass and friction, as the motor feels them.
    pub(super) fn load(settings: &AxisSettings) -> Load {
        let metres_per_radian = metres_per_radian(settings);
        let efficiency = if settings.drive == Drive::Screw { SCREW_EFFICIENCY } else { 1.0 };
        Load {
            friction: settings.friction.0 * metres_per_radian / efficiency,
            inertia: settings.mass.0 / 1000.0 * metres_per_radian * metres_per_radian,
        }
    }

    /// The carriage's position, in millimetres.
    #[inline]
    pub(super) fn position(&self) -> f64 {
        self.position
    }

    /// The carriage's speed in millimetres a second. It is zero unless the drive is pushing.
    #[inline]
    pub(super) fn speed(&self, motor: &Motor) -> f64 {
        let speed = motor.speed() * self.millimetres_per_degree;
        let slack = self.half_backlash - (self.driven - self.position) * 1.0_f64.copysign(speed);
        if slack < 1e-9 && self.slipping == 0.0 { speed } else { 0.0 }
    }

    pub(super) fn skip(&mut self, teeth: u8, events: &mut Vec<GantryEvent>) {
        self.slipping += f64::from(teeth) * AxisSettings::TOOTH;
        events.push(GantryEvent::GearSkipped { axis: self.axis });
    }

    /// Begins to shove the carriage over its drive, so that the encoder sees nothing.
    pub(super) fn knock(&mut self, millimetres: f64) {
        self.knocked += millimetres;
    }

    #[inline]
    pub(super) fn is_being_knocked(&self) -> bool {
        self.knocked != 0.0
    }

    /// Moves on for `seconds` of a knock. The switch feels each pin on the way.
    #[cold]
    pub(super) fn follow_knock(&mut self, seconds: f64, events: &mut Vec<GantryEvent>) {
        let step = self.knocked.clamp(-KNOCK_SPEED * seconds, KNOCK_SPEED * seconds);
        let pushed = self.position + step;
        let position = pushed.clamp(*self.travel.start(), *self.travel.end());
        self.knocked = if position == pushed { self.knocked - step } else { 0.0 };
        self.driven += position - self.position;
        self.position = position;
        self.pins.follow(position, events);
    }

    /// Steps the motor, and moves with it or holds it back.
    #[inline(always)]
    pub(super) fn step(&mut self, motor: &mut Motor, supply: f64, events: &mut Vec<GantryEvent>) {
        if motor.is_at_rest() {
            return;
        }
        motor.step(supply, std::mem::take(&mut self.drag));
        let straining = motor.torque().abs() > HARD_TORQUE;
        if straining && !self.straining && self.random.chance(self.skip_chance) {
            self.skip(1, events);
        }
        self.straining = straining;

        let turned = (motor.angle() - self.angle) * self.millimetres_per_degree;
        if self.slipping == 0.0 {
            self.driven += turned;
        } else {
            let slipped = turned.abs().min(self.slipping);
            self.slipping -= slipped;
            self.driven += turned - slipped.copysign(turned);
        }

        let (behind, ahead) = (self.driven - self.half_backlash, self.driven + self.half_backlash);
        let pushed = if self.position < behind {
            behind
        } else if self.position > ahead {
            ahead
        } else {
            self.position
        };
        if self.blocked || self.at_end_stop || !self.travel.contains(&pushed) {
            self.push_against_stop(pushed, motor, events);
        } else {
            self.position = pushed;
        }
        self.angle = motor.angle();
        if self.position > self.furthest {
            self.furthest = self.position;
        }
        self.pins.follow(self.position, events);
    }

    /// Moves as far towards `pushed` as an end stop or an obstruction allows.
    #[cold]
    fn push_against_stop(&mut self, pushed: f64, motor: &mut Motor, events: &mut Vec<GantryEvent>) {
        let (low, high) = (*self.travel.start(), *self.travel.end());
        self.position = if self.blocked { self.position } else { pushed.clamp(low, high) };
        if pushed != self.position {
            self.driven -= pushed - self.position;
            let excess = (pushed - self.position) / self.millimetres_per_degree;
            if motor.torque() * excess.signum() > self.grip {
                self.drag = self.grip.copysign(excess);
            } else {
                motor.block(excess);
            }
            if !self.blocked && !std::mem::replace(&mut self.at_end_stop, true) {
                events.push(GantryEvent::EndStop { axis: self.axis });
            }
        } else if self.at_end_stop {
            self.at_end_stop = (self.position - low).min(high - self.position) < END_STOP_CLEARANCE;
        }
    }
}

fn metres_per_radian(settings: &AxisSettings) -> f64 {
    settings.millimetres_per_degree().to_degrees() / 1000.0
}
