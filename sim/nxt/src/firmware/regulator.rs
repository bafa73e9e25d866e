//! Motor control as ROBOTC's firmware is described.
//!
//! That firmware is closed. Its period, top speed and run states are documented; the gains here
//! are assumptions that give the reported behaviour: a speed that settles in under a second, and
//! a smooth stop that begins 50 to 100 counts before a target.

use std::time::Duration;

use boardbench_hal::nxt::{Drive, MotorPort, Ramp, Regulation, RunState, Stop, Travel};

use super::ramp::RampedPower;
use crate::Ports;

/// The duty per count a second of wanted speed.
const FEED_FORWARD: f64 = 0.105;
/// The duty per count a second of speed error.
const SPEED_GAIN: f64 = 0.05;
/// The duty per count that the motor has fallen behind.
const LAG_GAIN: f64 = 0.5;
/// The speed near a target, in counts a second per remaining count, and its minimum.
const APPROACH_GAIN: f64 = 10.0;
const APPROACH_SPEED_MIN: f64 = 50.0;
/// The duty per count of error in a position that is held or followed.
const POSITION_GAIN: f64 = 5.0;
/// Holding ends after this many ticks on the target, or after the maximum in all.
const HOLD_SETTLED_TICKS: u32 = 100;
const HOLD_TICKS_MAX: u32 = 600;

/// Turns one motor's commands into a duty. It sees all three ports, since one may
/// follow another.
pub(super) struct Regulator {
    pub motor: MotorPort,
    period_ticks: u32,
    top_speed: f64,
    /// The latest power and its speed, which saves a division each tick.
    cruise: (i8, f64),
    drive: Drive,
    phase: Phase,
    ramped: RampedPower,
    /// The power that the speed loop is working on; a command that is undone within a tick never
    /// reaches it.
    regulated_power: i8,
    speed_loop: SpeedLoop,
}

#[derive(Clone, Copy)]
enum Phase {
    Idle,
    Running { target: Option<i64> },
    Holding { target: i64, ticks: u32, settled: u32 },
    Following { master: MotorPort, master_start: i32, start: i32 },
}

#[derive(Default)]
struct SpeedLoop {
    ticks: u32,
    count: i32,
    /// The counts that it should have moved in this period.
    wanted: f64,
    lag: f64,
    correction: f64,
}

impl Regulator {
    pub(super) fn new(motor: MotorPort) -> Self {
        Self {
            motor,
            period_ticks: 25,
            top_speed: 1000.0,
            cruise: (0, 0.0),
            drive: Drive::BRAKE,
            phase: Phase::Idle,
            ramped: RampedPower::default(),
            regulated_power: 0,
            speed_loop: SpeedLoop::default(),
        }
    }

    pub(super) fn command(&mut self, mut drive: Drive, ports: &Ports) {
        drive.power = drive.power.clamp(-100, 100);
        let count = ports.encoder(self.motor);
        let same_direction = drive.power.signum() == self.drive.power.signum();
        self.phase = match (drive.regulation, drive.travel, self.phase) {
            (Regulation::Follow(_), _, Phase::Following { .. }) if drive == self.drive => {
                self.phase
            }
            (Regulation::Follow(master), ..) => {
                Phase::Following { master, master_start: ports.encoder(master), start: count }
            }
            _ if drive.power == 0 && self.ramped.stops_gradually() => {
                Phase::Running { target: None }
            }
            _ if drive.power == 0 => Phase::Idle,
            (_, Travel::Counts(counts), _) => {
                let distance = i64::from(counts) * i64::from(drive.power.signum());
                Phase::Running { target: Some(i64::from(count) + distance) }
            }
            (_, Travel::Unchanged, Phase::Running { .. }) if same_direction => self.phase,
            _ => Phase::Running { target: None },
        };
        self.drive = drive;
    }

    pub(super) fn configure(&mut self, period: Duration, top_speed: u16) {
        self.period_ticks = period.as_millis().clamp(1, 1000) as u32;
        (self.top_speed, self.cruise) = (top_speed.into(), (0, 0.0));
    }

    pub(super) fn set_ramp(&mut self, ramp: Ramp) {
        self.ramped.ramp = ramp;
    }

    /// The run state. It changes as soon as a command is given, without waiting for a tick.
    pub(super) fn state(&self) -> RunState {
        match self.phase {
            Phase::Idle => RunState::Idle,
            Phase::Running { .. } | Phase::Following { .. } => RunState::Running,
            Phase::Holding { .. } => RunState::Holding,
        }
    }

    /// Returns the duty, from -100 to 100, and how to stop. It must be called each tick from a
    /// command until the state is idle. `duties` are those of the previous tick.
    #[inline(always)]
    pub(super) fn tick(&mut self, ports: &Ports, duties: &[f64; 3]) -> (f64, Stop) {
        let count = ports.encoder(self.motor);
        if let Phase::Running { target: Some(target) } = self.phase
            && (target - i64::from(count)) * i64::from(self.drive.power) <= 0
        {
            self.phase = Phase::Holding { target, ticks: 0, settled: 0 };
        }
        let duty = match self.phase {
            Phase::Idle => 0.0,
            Phase::Running { target } => self.run(count, target),
            Phase::Holding { ticks, settled, .. }
                if ticks >= HOLD_TICKS_MAX || settled >= HOLD_SETTLED_TICKS =>
            {
                self.phase = Phase::Idle;
                0.0
            }
            Phase::Holding { target, ticks, settled } => {
                let error = target - i64::from(count);
                let settled = if error == 0 { settled + 1 } else { 0 };
                self.phase = Phase::Holding { target, ticks: ticks + 1, settled };
                POSITION_GAIN * error as f64
            }
            Phase::Following { master, master_start, start } => {
                let ratio = f64::from(self.drive.power) / 100.0;
                let wanted = ratio * f64::from(ports.encoder(master).wrapping_sub(master_start));
                let lag = wanted - f64::from(count.wrapping_sub(start));
                ratio * duties[master as usize] + POSITION_GAIN * lag
            }
        };
        if !matches!(self.phase, Phase::Running { .. }) {
            self.regulated_power = 0;
            self.ramped.cut();
        }
        (duty.clamp(-100.0, 100.0), self.drive.stop)
    }

    #[inline(always)]
    fn run(&mut self, count: i32, target: Option<i64>) -> f64 {
        let power = self.ramped.tick(self.drive.power);
        if power == 0 {
            self.phase = Phase::Idle;
            return 0.0;
        }
        if self.cruise.0 != power {
            self.cruise = (power, f64::from(power.abs()) * self.top_speed / 100.0);
        }
        let (direction, cruise) = (if power > 0 { 1.0 } else { -1.0 }, self.cruise.1);
        let left = target.map_or(f64::INFINITY, |at| (at - i64::from(count)) as f64 * direction);
        let approach = (left * APPROACH_GAIN).max(APPROACH_SPEED_MIN);
        let slowing = approach < cruise;
        if matches!(self.drive.regulation, Regulation::None) && !slowing {
            self.regulated_power = 0;
            return power.into();
        }
        if self.regulated_power != power {
            // The lag reflects the load, which is the same only in the same direction.
            let lag = if self.regulated_power.signum() == power.signum() {
                self.speed_loop.lag
            } else {
                0.0
            };
            self.speed_loop =
                SpeedLoop { count, lag, correction: LAG_GAIN * lag, ..SpeedLoop::default() };
            self.regulated_power = power;
        }

        if slowing {
            self.speed_loop.tick_slowing(approach * direction, count, self.period_ticks)
        } else {
            self.speed_loop.tick(cruise * direction, count, self.period_ticks, false)
        }
    }
}

impl SpeedLoop {
    /// As a call of its own, this spares a cruising motor's duty from waiting for its encoder.
    #[inline(never)]
    fn tick_slowing(&mut self, speed: f64, count: i32, period_ticks: u32) -> f64 {
        self.tick(speed, count, period_ticks, true)
    }

    #[inline(always)]
    fn tick(&mut self, speed: f64, count: i32, period_ticks: u32, slowing: bool) -> f64 {
        if self.ticks >= period_ticks {
            let error = self.wanted - f64::from(count.wrapping_sub(self.count));
            let saturated = (FEED_FORWARD * speed + self.correction).abs() >= 100.0;
            if !(saturated && error * speed > 0.0) {
                self.lag += error;
            }
            // Being ahead while slowing down must not wind up into a stall short of the target.
            if slowing && self.lag * speed < 0.0 {
                self.lag = 0.0;
            }
            let speed_error = error * 1000.0 / f64::from(self.ticks);
            self.correction = SPEED_GAIN * speed_error + LAG_GAIN * self.lag;
            (self.ticks, self.count, self.wanted) = (0, count, 0.0);
        }
        self.ticks += 1;
        self.wanted += speed * 1e-3;
        FEED_FORWARD * speed + self.correction
    }
}
