//! ROBOTC's motor control, supplied from the host to a brick that has none.
//!
//! A reading is a round trip old, so the host steers a model of the motor and corrects that by each
//! reading. Commands and readings are equally late, so the model runs on the times at which both
//! are sent. Every command has a limit, at which the brick cuts the power by itself if the line is
//! lost.

use boardbench_hal::nxt::{Drive, MotorState, Regulation, RunState, Stop, Travel};
use boardbench_nxt_protocol::OutputCommand;

use crate::firmware::RampedPower;

/// The model: counts a second for each unit of duty, the time constant, and the duty that friction
/// takes.
const GAIN: f64 = 9.5;
const TIME_CONSTANT: f64 = 0.06;
const FRICTION: f64 = 3.0;
const TICK_SECONDS: f64 = 0.001;
/// Counts a second for each unit of power under the brick's own regulator.
const STOCK_SPEED: f64 = 9.9;
/// The minimum speed towards a target, and the maximum speed at which friction is estimated.
const CREEP_SPEED: f64 = 30.0;
const SLOW_SPEED: f64 = 150.0;
/// The distances from a target, in counts, within which a motor has arrived, and within which it is
/// no longer corrected.
const NEAR: f64 = 5.0;
const ON_TARGET: f64 = 1.0;
/// The seconds of travel that the limit of an open-ended command allows, in case the host is lost.
const OPEN_ENDED_SECONDS: f64 = 0.8;
/// The fraction by which the model's travel may be wrong.
const MODEL_ERROR: f64 = 0.4;

/// The host's estimate of a motor's state.
#[derive(Debug, Clone, Copy, Default)]
pub struct MotorEstimate {
    /// Counts since the program began.
    pub position: f64,
    /// The speed, in counts a second.
    pub speed: f64,
    /// The duty, from -100 to 100.
    pub duty: f64,
    /// The power in the last command that was sent.
    pub power: i8,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Goal {
    #[default]
    Rest,
    Free,
    Target(Target),
    Follow {
        master: usize,
        master_start: f64,
        start: f64,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Target {
    at: f64,
    /// The seconds since a reading first showed the motor at the target.
    held: Option<f64>,
    /// Whether the motor is braked until readings show where it has stopped.
    is_settling: bool,
}

#[derive(Debug)]
pub(super) struct Motor {
    pub ramp: RampedPower,
    /// Counts a second at regulated power 100.
    pub top_speed: f64,
    /// The brick's count at the program's start, and our count at the last reset.
    origin: Option<i32>,
    zero: i32,
    drive: Drive,
    power: i8,
    goal: Goal,
    /// Where the last measured move should have ended. The next goes on from there, so that small
    /// errors do not add up. It is cleared if the firmware reads the count, since it then tracks
    /// the position itself.
    pub planned_end: Option<f64>,
    pub model: MotorEstimate,
    friction: f64,
    sent: OutputCommand,
    /// Where the brick's limit lies.
    limit: f64,
    reading: i32,
    /// Whether the last reading was taken at rest.
    is_still: bool,
    /// Since the last reading: seconds, and the model's travel.
    age: f64,
    unread: f64,
    /// The moving average of the seconds between readings.
    interval: f64,
}

impl Default for Motor {
    fn default() -> Self {
        Self {
            ramp: RampedPower::default(),
            top_speed: 1000.0,
            origin: None,
            zero: 0,
            drive: Drive::BRAKE,
            power: 0,
            goal: Goal::Rest,
            planned_end: None,
            model: MotorEstimate::default(),
            friction: FRICTION,
            sent: OutputCommand::default(),
            limit: 0.0,
            reading: 0,
            is_still: true,
            age: 0.0,
            unread: 0.0,
            interval: 0.06,
        }
    }
}

impl Motor {
    pub(super) fn state(&self) -> MotorState {
        let state = match self.goal {
            Goal::Rest => RunState::Idle,
            Goal::Target(Target { held: Some(_), .. }) => RunState::Holding,
            _ => RunState::Running,
        };
        MotorState { count: self.reading.wrapping_sub(self.zero), state, duty: self.sent.power }
    }

    pub(super) fn reset_count(&mut self) {
        self.zero = self.reading;
    }

    /// Whether the model may be too far out to measure a move from.
    pub(super) fn is_estimate_stale(&self) -> bool {
        !matches!(self.goal, Goal::Target(_)) && self.unread > NEAR
    }

    /// An unlimited move is read only once it is over, to leave the line to the firmware.
    pub(super) fn wants_reading(&self) -> bool {
        match self.goal {
            Goal::Free => false,
            Goal::Rest => self.unread > 0.0 && self.model.speed == 0.0,
            _ => self.age >= 5.0 * TICK_SECONDS,
        }
    }

    /// Makes the last command go out again. Called when one may have been lost, after the brick's
    /// limit has been reset.
    pub(super) fn resend_command(&mut self) {
        (self.sent, self.limit) = (OutputCommand::default(), self.model.position);
    }

    pub(super) fn master(&self) -> Option<usize> {
        let Goal::Follow { master, .. } = self.goal else { return None };
        Some(master)
    }

    pub(super) fn command(&mut self, mut drive: Drive, all: &[MotorEstimate; 3]) {
        drive.power = drive.power.clamp(-100, 100);
        let direction = f64::from(drive.power.signum());
        let same_direction = drive.power.signum() == self.drive.power.signum();
        let planned_end = self.planned_end.take();
        self.goal = match (drive.regulation, drive.travel, self.goal) {
            (Regulation::Follow(_), _, Goal::Follow { .. }) if drive == self.drive => self.goal,
            (Regulation::Follow(master), ..) => {
                let (master, start) = (master as usize, self.model.position);
                Goal::Follow { master, master_start: all[master].position, start }
            }
            _ if drive.power == 0 => Goal::Free,
            (_, Travel::Counts(counts), _) => {
                let has_arrived = self.state().state != RunState::Running;
                let from =
                    planned_end.filter(|_| has_arrived).unwrap_or(self.model.position.round());
                let at = *self.planned_end.insert(from + direction * f64::from(counts));
                self.friction = self.friction.min(4.0 * FRICTION);
                Goal::Target(Target { at, held: None, is_settling: false })
            }
            (_, Travel::Unchanged, Goal::Target(Target { held: None, .. })) if same_direction => {
                self.goal
            }
            _ => Goal::Free,
        };
        self.age = if self.is_still { 0.0 } else { self.age };
        self.drive = drive;
        self.follow_ramp();
    }

    fn follow_ramp(&mut self) {
        self.power = self.ramp.tick(if self.goal == Goal::Rest { 0 } else { self.drive.power });
        if self.goal == Goal::Free && self.power == 0 {
            self.goal = Goal::Rest;
        }
    }

    /// Advances the model by one tick.
    pub(super) fn tick(&mut self) {
        self.follow_ramp();
        let MotorEstimate { position, speed, duty, .. } = &mut self.model;
        let heading = if *speed == 0.0 { *duty } else { *speed };
        let settled = GAIN * (*duty - self.friction.copysign(heading));
        let next = *speed + (settled - *speed) * TICK_SECONDS / TIME_CONSTANT;
        *speed = if duty.abs() <= self.friction && next * heading <= 0.0 { 0.0 } else { next };
        *position += *speed * TICK_SECONDS;
        (self.age, self.unread) =
            (self.age + TICK_SECONDS, self.unread + speed.abs() * TICK_SECONDS);
        if let Goal::Target(Target { held: Some(held), .. }) = &mut self.goal {
            *held += TICK_SECONDS;
            // Something may be in the way of the last few counts.
            if *held > 0.6 + 15.0 * self.interval {
                self.goal = Goal::Rest;
            }
        }
    }

    /// Corrects the model with a reading. `then` is the estimate at the time when it was requested.
    pub(super) fn read(&mut self, rotation: i32, then: MotorEstimate) {
        let count = rotation.wrapping_sub(*self.origin.get_or_insert(rotation));
        let error = f64::from(count) - then.position;
        self.model.position += error;
        self.unread = (self.model.position - f64::from(count)).abs().round();
        let is_resting = then.speed == 0.0 && then.duty == 0.0 && self.model.duty == 0.0;
        self.is_still = is_resting && std::mem::replace(&mut self.reading, count) == count;
        self.reading = count;
        let age = std::mem::take(&mut self.age);
        let Goal::Target(target) = &mut self.goal else { return };
        self.interval += 0.3 * (age.min(1.0) - self.interval);
        if then.duty != 0.0
            && then.speed.abs() < SLOW_SPEED
            && then.duty.abs() < self.friction + SLOW_SPEED / GAIN
        {
            let surplus = error * then.duty.signum() / (GAIN * (age + 0.15));
            self.friction = (self.friction - surplus).clamp(1.0, 100.0);
        }
        let left = target.at - f64::from(count);
        if left * f64::from(self.drive.power.signum()) <= NEAR {
            target.held.get_or_insert(0.0);
        }
        target.is_settling &= !self.is_still && left.abs() < 4.0 * NEAR;
        if self.is_still && left.abs() <= ON_TARGET {
            self.goal = Goal::Rest;
        }
    }

    /// Returns the command to send now, if the last one is no longer good enough.
    pub(super) fn steer(&mut self, all: &[MotorEstimate; 3]) -> Option<OutputCommand> {
        let is_regulated = self.drive.regulation == Regulation::Speed;
        let speed = f64::from(self.power) * self.top_speed / 100.0;
        let cruise = if is_regulated { self.duty_for(speed) } else { self.power.into() };
        let (duty, end) = match self.goal {
            Goal::Rest => (0.0, None),
            Goal::Free => (cruise, None),
            Goal::Target(target) => (self.approach(target, cruise.abs()), Some(target.at)),
            Goal::Follow { master, master_start, start } => {
                let (ratio, master) = (f64::from(self.drive.power) / 100.0, all[master]);
                let lag = start + ratio * (master.position - master_start) - self.model.position;
                let correction =
                    if lag.abs() > NEAR { self.duty_for(lag / self.horizon()) } else { 0.0 };
                (ratio * master.duty + correction, None)
            }
        };
        let mut command =
            OutputCommand { power: duty.round().clamp(-100.0, 100.0) as i8, ..self.sent };
        (command.run_state, command.regulation) = (OutputCommand::RUNNING, 0);
        let floats = self.drive.stop == Stop::Float && matches!(self.goal, Goal::Rest | Goal::Free);
        command.mode = OutputCommand::ON | if floats { 0 } else { OutputCommand::BRAKE };
        if is_regulated && self.goal == Goal::Free {
            command.power = (speed / STOCK_SPEED).round().clamp(-100.0, 100.0) as i8;
            (command.mode, command.regulation) =
                (command.mode | OutputCommand::REGULATED, OutputCommand::SPEED);
        }
        self.send(command, duty.clamp(-100.0, 100.0).round(), end, duty == cruise)
    }

    fn send(
        &mut self,
        mut command: OutputCommand,
        duty: f64,
        end: Option<f64>,
        is_exact: bool,
    ) -> Option<OutputCommand> {
        let direction = f64::from(command.power.signum());
        let allowance =
            4.0 * NEAR + OPEN_ENDED_SECONDS * GAIN * f64::from(command.power.unsigned_abs());
        let (end, slack) = match end {
            Some(target) => (target + direction * 4.0 * NEAR, NEAR),
            None => (
                self.model.position + direction * (allowance + MODEL_ERROR * self.unread),
                allowance / 2.0,
            ),
        };
        let further = (end - self.limit) * direction;
        // Each command takes up the line, so a small change waits until it has grown.
        let change = command.power.abs_diff(self.sent.power);
        let change_min = if is_exact { 1 } else { (self.sent.power.unsigned_abs() / 5).max(1) };
        let is_like_last = command.mode == self.sent.mode
            && command.power.signum() == self.sent.power.signum()
            && change < change_min;
        if is_like_last && further <= slack {
            return None;
        }
        command.limit = if command.power == 0 { 0 } else { further.max(1.0) as u32 };
        self.limit += direction * f64::from(command.limit);
        (self.sent, self.model.duty, self.model.power) = (command, duty, command.power);
        self.is_still &= command.power == 0;
        Some(command)
    }

    /// The duty that brings the motor to rest on its target.
    fn approach(&mut self, mut target: Target, cruise: f64) -> f64 {
        let (speed, drag) = (self.model.speed.abs(), GAIN * self.friction);
        let braking = TIME_CONSTANT * (speed - drag * libm::log1p(speed / drag));
        let left = target.at - self.model.position - braking.copysign(self.model.speed);
        let has_passed = left * self.model.duty < 0.0 && left.abs() < 4.0 * NEAR;
        target.is_settling |= left.abs() < 0.5 || has_passed;
        self.goal = Goal::Target(target);
        if target.is_settling {
            return 0.0;
        }
        let duty = self.duty_for((left.abs() / self.horizon()).max(CREEP_SPEED));
        duty.min(cruise.max(self.duty_for(CREEP_SPEED).min(4.0 * FRICTION))).copysign(left)
    }

    /// The seconds in which to close a gap, which is long enough for a reading to arrive first.
    fn horizon(&self) -> f64 {
        0.03 + self.interval
    }

    fn duty_for(&self, speed: f64) -> f64 {
        if speed == 0.0 { 0.0 } else { speed / GAIN + self.friction.copysign(speed) }
    }
}
