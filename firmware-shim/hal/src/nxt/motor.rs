//! What a motor is told, and what it reports.

use serde::{Deserialize, Serialize};

use super::MotorPort;

/// An order to a motor, which takes effect at the brick's next 1 ms pass.
///
/// ```
/// use boardbench_hal::nxt::Drive;
///
/// let one_turn_backwards = Drive::power(-50).regulated().counts(360);
/// assert_eq!(one_turn_backwards.power, -50);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use = "an order does nothing until it is given to `Nxt::drive`"]
pub struct Drive {
    /// -100 to 100; more is clamped. The sign is the direction.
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
    /// The battery's voltage: load and a tired battery slow the motor.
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
    /// Until told otherwise.
    Unlimited,
    /// This many encoder counts from where it is, slowing before the end.
    Counts(u32),
    /// To the end of the measured move that is under way, if there is one; else unlimited.
    Unchanged,
}

impl Drive {
    /// Stops by shorting the winding. It does not hold the position.
    pub const BRAKE: Self = Self::power(0);
    /// Cuts the power and lets the motor roll.
    pub const FLOAT: Self = Self::power(0).then(Stop::Float);

    /// Unregulated, without limit, and braking when the power is 0.
    pub const fn power(power: i8) -> Self {
        Self { power, regulation: Regulation::None, stop: Stop::Brake, travel: Travel::Unlimited }
    }

    /// The same, with the speed regulated.
    pub const fn regulated(self) -> Self {
        Self { regulation: Regulation::Speed, ..self }
    }

    /// The same, for this many encoder counts.
    pub const fn counts(self, counts: u32) -> Self {
        Self { travel: Travel::Counts(counts), ..self }
    }

    /// The same, with another way to stop.
    pub const fn then(self, stop: Stop) -> Self {
        Self { stop, ..self }
    }
}

/// How gently a motor's power follows its orders, in steps 25 ms apart. A rate of 0, the default,
/// is no ramp in that direction.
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

/// Where a motor is in its order.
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
    /// Where it is in its order.
    pub state: RunState,
    /// The share of the battery's voltage that it is getting, -100 to 100.
    pub duty: i8,
}
