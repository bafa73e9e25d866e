//! Which part is plugged into which port.

use boardbench_config::SettingError;
use boardbench_core::Axis;
use boardbench_hal::nxt::{MotorPort, SensorPort};
use serde::{Deserialize, Serialize};

/// What is plugged in where. The defaults are the 2012 robot's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PortSettings {
    /// The human's button (sourced). With `enter` it is the brick's own Enter key.
    pub button: ButtonPlug,
    /// The colour sensor that reads the board (sourced). With a `light`, the default is `none`.
    pub colour: Plug,
    /// The NXT light sensor, which reads the board in place of the colour sensor.
    pub light: Plug,
    /// The switch that feels the X pins, or the colour sensor for its lines (sourced). On an axis
    /// with no marks, the default is `none`.
    pub x_pin: Plug,
    /// The same for the Y axis (sourced).
    pub y_pin: Plug,
    /// A limit switch at the low end of the X axis.
    pub x_limit_low: Plug,
    /// A limit switch at the high end of the X axis.
    pub x_limit_high: Plug,
    /// A limit switch at the low end of the Y axis.
    pub y_limit_low: Plug,
    /// A limit switch at the high end of the Y axis.
    pub y_limit_high: Plug,
    /// An ultrasonic sensor that looks along the X axis.
    pub x_ultrasonic: Plug,
    /// An ultrasonic sensor that looks along the Y axis.
    pub y_ultrasonic: Plug,
    /// The X motor (sourced).
    pub x_motor: MotorPort,
    /// The Y motor (sourced).
    pub y_motor: MotorPort,
    /// The dropper's motor (sourced).
    pub dropper: MotorPort,
}

/// The input that a sensor is plugged into, if the machine has that sensor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub(crate) enum Plug {
    S1,
    S2,
    S3,
    S4,
    #[serde(rename = "none")]
    None,
}

/// Like [`Plug`], for the button.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub(crate) enum ButtonPlug {
    S1,
    S2,
    S3,
    S4,
    #[serde(rename = "enter")]
    Enter,
    #[serde(rename = "none")]
    None,
}

/// One of the two ends of an axis.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum End {
    Low,
    High,
}

impl End {
    pub(crate) const BOTH: [Self; 2] = [Self::Low, Self::High];
}

/// A sensor that a gantry may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Button,
    Colour,
    Light,
    /// The switch for an axis's pins, or the colour sensor for its lines.
    Marks(Axis),
    Limit(Axis, End),
    Ultrasonic(Axis),
}

impl Part {
    const ALL: [Self; 11] = [
        Self::Button,
        Self::Colour,
        Self::Marks(Axis::X),
        Self::Marks(Axis::Y),
        Self::Light,
        Self::Limit(Axis::X, End::Low),
        Self::Limit(Axis::X, End::High),
        Self::Limit(Axis::Y, End::Low),
        Self::Limit(Axis::Y, End::High),
        Self::Ultrasonic(Axis::X),
        Self::Ultrasonic(Axis::Y),
    ];

    /// Its key in `[hardware.ports]`.
    pub(crate) fn key(self) -> String {
        match self {
            Self::Button => "button".to_owned(),
            Self::Colour => "colour".to_owned(),
            Self::Light => "light".to_owned(),
            Self::Marks(axis) => format!("{axis}_pin"),
            Self::Limit(axis, end) => format!("{axis}_limit_{end}"),
            Self::Ultrasonic(axis) => format!("{axis}_ultrasonic"),
        }
    }
}

impl PortSettings {
    /// The 2012 robot's.
    pub(in crate::machine) const ORIGINAL: Self = Self {
        button: ButtonPlug::S1,
        colour: Plug::S2,
        light: Plug::None,
        x_pin: Plug::S3,
        y_pin: Plug::S4,
        x_limit_low: Plug::None,
        x_limit_high: Plug::None,
        y_limit_low: Plug::None,
        y_limit_high: Plug::None,
        x_ultrasonic: Plug::None,
        y_ultrasonic: Plug::None,
        x_motor: MotorPort::A,
        y_motor: MotorPort::B,
        dropper: MotorPort::C,
    };

    /// The motor that moves an axis.
    #[inline]
    pub(crate) fn motor(&self, axis: Axis) -> MotorPort {
        [self.x_motor, self.y_motor][axis as usize]
    }

    /// The input that a part is plugged into, if the machine has it.
    pub(crate) fn of(&self, part: Part) -> Option<SensorPort> {
        let limits = [[self.x_limit_low, self.x_limit_high], [self.y_limit_low, self.y_limit_high]];
        let index = match part {
            Part::Button => self.button as usize,
            Part::Colour => self.colour as usize,
            Part::Light => self.light as usize,
            Part::Marks(axis) => [self.x_pin, self.y_pin][axis as usize] as usize,
            Part::Limit(axis, end) => limits[axis as usize][end as usize] as usize,
            Part::Ultrasonic(axis) => {
                [self.x_ultrasonic, self.y_ultrasonic][axis as usize] as usize
            }
        };
        SensorPort::ALL.get(index).copied()
    }

    pub(crate) fn has(&self, part: Part) -> bool {
        self.of(part).is_some()
    }

    /// The part on each input.
    pub(crate) fn parts(&self) -> [Option<Part>; 4] {
        SensorPort::ALL.map(|port| Part::ALL.into_iter().find(|&part| self.of(part) == Some(port)))
    }

    /// The input of the sensor that reads the board.
    pub(crate) fn board_sensor(&self) -> Option<SensorPort> {
        self.of(Part::Colour).or(self.of(Part::Light))
    }

    pub(crate) fn uses_enter(&self) -> bool {
        self.button == ButtonPlug::Enter
    }

    /// Of two parts on one port, the error names one that is not where the 2012 robot has it, since
    /// that is the line that the user wrote.
    pub(super) fn check(&self) -> Result<(), SettingError> {
        let is_moved = |&part: &Part| self.of(part) != Self::ORIGINAL.of(part);
        for part in Part::ALL.into_iter().filter(is_moved) {
            let Some(port) = self.of(part) else { continue };
            let shares = |&other: &Part| other != part && self.of(other) == Some(port);
            let Some(other) = Part::ALL.into_iter().find(shares) else { continue };
            let hint = match other {
                _ if is_moved(&other) => String::new(),
                Part::Marks(axis) => {
                    format!(
                        "; move that, or set `hardware.{axis}.marks = \"none\"` if the axis has no pins"
                    )
                }
                Part::Button => {
                    "; move that, or set it to \"enter\" to use the brick's key".to_owned()
                }
                _ => "; that is its default, so move it, or set it to \"none\"".to_owned(),
            };
            let message = format!("port {port} is also used by `{}`{hint}", other.key());
            return Err(SettingError::new(part.key(), message));
        }
        if self.has(Part::Colour) && self.has(Part::Light) {
            let message =
                "the light sensor takes the colour sensor's place; set `colour = \"none\"`";
            return Err(SettingError::new("light", message));
        }
        let motors =
            [("x_motor", self.x_motor), ("y_motor", self.y_motor), ("dropper", self.dropper)];
        for ((name, port), original) in motors.into_iter().zip(MotorPort::ALL) {
            let other = motors.into_iter().find(|&other| other.0 != name && other.1 == port);
            if let Some((other, _)) = other.filter(|_| port != original) {
                return Err(SettingError::new(
                    name,
                    format!("port {port} is also used by `{other}`"),
                ));
            }
        }
        Ok(())
    }
}
