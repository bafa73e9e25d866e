//! Motor commands, and the state that a motor reports.

use serde::{Deserialize, Serialize};

use super::MotorPort;

/// A command to a motor, which takes effect at the brick's next 1 ms tick.
///
/// ```
/// use boardbench_hal::nxt::Drive;
///
/// let one_turn_backwards = Drive::power(-50).regulated().counts(360);
/// assert_eq!(one_turn_backwards.power, -50);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use = "a command does nothing until it is given to `Nxt::drive`"]
pub struct Drive {
    /// The power, from -100 to 100; larger values are clamped. The sign gives the direction.
    pub power: i8,
    /// What the power is a percentage of.
    pub regulation: Regulation,
    /// What happens while no power is applied.
    pub stop: Stop,
    /// How far to go.
    pub travel: Travel,
}

/// What a motor's power is a percentage of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Regulation {
    /// The battery's voltage. A load or a weak battery slows the motor.
    None,
    /// The regulator's top speed, as far as the battery can reach it.
    Speed,
    /// Another motor's movement: at power 100 this one keeps step, at -100 it mirrors.
    Follow(MotorPort),
}

/// What an unpowered motor does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    /// The winding is shorted. From full speed the shaft still turns some 40 degrees.
    Brake,
    /// The winding is open, and only friction slows it.
    Float,
}

/// How far a motor goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Travel {
    /// It runs until the next command.
    Unlimited,
    /// It turns this many encoder counts from where it is, and slows before the end.
    Counts(u32),
    /// It keeps the target of the move that is under way. If there is no target, travel is
    /// unlimited.
    Unchanged,
}

impl Drive {
    /// Stops by shorting the winding. It does not hold the position.
    pub const BRAKE: Self = Self::power(0);
    /// Cuts the power and lets the motor roll.
    pub const FLOAT: Self = Self::power(0).then(Stop::Float);

    /// An unregulated command with unlimited travel. The motor brakes when the power is 0.
    pub const fn power(power: i8) -> Self {
        Self { power, regulation: Regulation::None, stop: Stop::Brake, travel: Travel::Unlimited }
    }

    /// Turns on speed regulation.
    pub const fn regulated(self) -> Self {
        Self { regulation: Regulation::Speed, ..self }
    }

    /// Limits the travel to this many encoder counts.
    pub const fn counts(self, counts: u32) -> Self {
        Self { travel: Travel::Counts(counts), ..self }
    }

    /// Sets how the motor stops.
    pub const fn then(self, stop: Stop) -> Self {
        Self { stop, ..self }
    }
}

/// How gradually a motor's power follows its commands, in steps 25 ms apart. A rate of 0, the
/// default, turns off the ramp in that direction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ramp {
    /// The power that a start or a reversal begins with.
    pub start: u8,
    /// Power gained in a step.
    pub up: u8,
    /// The power from which a stop is immediate.
    pub end: u8,
    /// Power lost in a step.
    pub down: u8,
}

/// How far a motor has got with its command.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RunState {
    /// Unpowered. It may still be rolling.
    Idle,
    /// Powered, and short of its target if it has one. A stalled motor stays here.
    Running,
    /// It has reached its target and is settling on it.
    Holding,
}

/// What a motor reports.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct MotorState {
    /// Whole degrees since the last reset. It cannot see backlash or a skipped tooth.
    pub count: i32,
    /// How far the motor has got with its command.
    pub state: RunState,
    /// The percentage of the battery's voltage that the motor is getting, from -100 to 100.
    pub duty: i8,
}
