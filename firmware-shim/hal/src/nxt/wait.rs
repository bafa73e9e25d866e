//! Conditions that the brick can poll on the firmware's behalf.

use serde::{Deserialize, Serialize};

use super::{Button, MotorPort, Reply, Request, RunState, SensorPort};

/// Something to wait for. Each check counts as the firmware reading that device.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Condition {
    /// A touch sensor is closed, or open.
    Touch { port: SensorPort, pressed: bool },
    /// A sensor is valid, and its value is in this range, ends included.
    Value { port: SensorPort, min: i16, max: i16 },
    /// An encoder's count is in this range, ends included.
    Count { port: MotorPort, min: i32, max: i32 },
    /// A motor has reached its target, or has no power.
    Arrived(MotorPort),
    /// This button is pressed on the brick. `None` means that no button is.
    Button(Option<Button>),
}

impl Condition {
    /// The touch sensor on `port` is closed.
    pub const fn pressed(port: SensorPort) -> Self {
        Self::Touch { port, pressed: true }
    }

    /// The touch sensor on `port` is open.
    pub const fn released(port: SensorPort) -> Self {
        Self::Touch { port, pressed: false }
    }

    /// The sensor on `port` has finished starting up.
    pub const fn valid(port: SensorPort) -> Self {
        Self::Value { port, min: i16::MIN, max: i16::MAX }
    }

    /// For a [`Backend`](super::Backend): the request whose reply decides this condition.
    #[inline]
    pub fn probe(self) -> Request<'static> {
        match self {
            Self::Touch { port, .. } | Self::Value { port, .. } => Request::ReadSensor(port),
            Self::Count { port, .. } | Self::Arrived(port) => Request::ReadMotor(port),
            Self::Button(_) => Request::ReadButton,
        }
    }

    /// For a [`Backend`](super::Backend): whether the reply to [`probe`](Self::probe) meets it.
    #[inline]
    pub fn is_met_by(self, reply: &Reply) -> bool {
        match (self, reply) {
            (Self::Touch { pressed, .. }, Reply::Sensor(reading)) => {
                reading.valid && reading.pressed() == pressed
            }
            (Self::Value { min, max, .. }, Reply::Sensor(reading)) => {
                reading.valid && (min..=max).contains(&reading.value)
            }
            (Self::Count { min, max, .. }, Reply::Motor(motor)) => {
                (min..=max).contains(&motor.count)
            }
            (Self::Arrived(_), Reply::Motor(motor)) => motor.state != RunState::Running,
            (Self::Button(wanted), Reply::Button(down)) => wanted == *down,
            _ => false,
        }
    }
}
