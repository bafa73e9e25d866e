//! The faults that can be injected, on top of what the mechanics do by themselves.

use boardbench_config::SettingError;
use boardbench_core::Axis;
use boardbench_hal::{Cell, nxt::Colour};
use boardbench_parts::BatterySettings;
use boardbench_units::{Length, Voltage, within};
use serde::{Deserialize, Serialize};

use super::{Drive, End, GantrySettings, Marks, Part};

/// A touch sensor, by its name among the ports.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Touch {
    #[default]
    XPin,
    YPin,
    Button,
    XLimitLow,
    XLimitHigh,
    YLimitLow,
    YLimitHigh,
}

impl Touch {
    pub(crate) const ALL: [Self; 7] = [
        Self::XPin,
        Self::YPin,
        Self::Button,
        Self::XLimitLow,
        Self::XLimitHigh,
        Self::YLimitLow,
        Self::YLimitHigh,
    ];

    pub(crate) fn part(self) -> Part {
        match self {
            Self::XPin => Part::Marks(Axis::X),
            Self::YPin => Part::Marks(Axis::Y),
            Self::Button => Part::Button,
            Self::XLimitLow => Part::Limit(Axis::X, End::Low),
            Self::XLimitHigh => Part::Limit(Axis::X, End::High),
            Self::YLimitLow => Part::Limit(Axis::Y, End::Low),
            Self::YLimitHigh => Part::Limit(Axis::Y, End::High),
        }
    }
}

/// Something that goes wrong, and stays so until it is cleared unless it says otherwise.
#[derive(
    Debug,
    Clone,
    PartialEq,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantNames,
    schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Fault {
    /// The balls arch over the vane, and none comes out.
    HopperJam {
        /// Whether the vane is wedged too, so that its motor stalls.
        #[serde(default)]
        stall: bool,
    },
    /// The balls are taken out, once. Clearing it fills the hopper.
    EmptyHopper {},
    /// Each stroke gives two balls.
    DoubleDrop {},
    /// One ball falls out, once, whatever the vane is doing.
    LooseBall {},
    /// A pin has fallen out, or a grid line is covered.
    MissingPin {
        /// Its axis.
        #[serde(default)]
        axis: Axis,
        /// Its number, which is that of its column or row.
        #[serde(default = "middle_pin")]
        pin: i32,
    },
    /// A touch sensor always reads as pressed.
    StuckTouch {
        /// The sensor.
        #[serde(default)]
        sensor: Touch,
    },
    /// A touch sensor never reads as pressed.
    DeadTouch {
        /// The sensor.
        #[serde(default)]
        sensor: Touch,
    },
    /// The sensor that reads the board reports a wrong colour, or a light sensor that colour's level.
    ColourMisread {
        /// What it reports.
        #[serde(default = "black")]
        colour: Colour,
        /// The only cell on which it does. By default it does so everywhere.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cell: Option<Cell>,
    },
    /// Strong light falls on every colour or light sensor: readings get noisy, and bright colours saturate.
    AmbientLight {
        /// The light as a multiple of room light. The default is about that of direct sun.
        #[serde(default = "sunlight")]
        level: f64,
    },
    /// The pinion, pulley or wheel turns without moving its axis, once, as soon as it next moves.
    GearSkip {
        /// Its axis.
        #[serde(default)]
        axis: Axis,
        /// How many teeth of 3.2 mm.
        #[serde(default = "one_tooth")]
        teeth: u8,
    },
    /// An axis cannot move either way.
    BlockedAxis {
        /// Its axis.
        #[serde(default)]
        axis: Axis,
    },
    /// The carriage is shoved, once, at 0.4 m/s (assumed). The encoder sees nothing, and the switch feels each pin go by.
    CarriageKnocked {
        /// Its axis.
        #[serde(default)]
        axis: Axis,
        /// How far; negative is towards lower numbers.
        #[serde(default = "one_cell")]
        by: Length,
    },
    /// The battery's voltage drops.
    FlatBattery {
        /// What it drops to.
        #[serde(default = "nearly_flat")]
        voltage: Voltage,
    },
}

fn middle_pin() -> i32 {
    5
}

fn black() -> Colour {
    Colour::Black
}

fn sunlight() -> f64 {
    50.0
}

fn one_tooth() -> u8 {
    1
}

fn one_cell() -> Length {
    Length(16.0)
}

fn nearly_flat() -> Voltage {
    Voltage(6.5)
}

impl Fault {
    /// Every kind's name.
    pub(crate) const KINDS: &[&str] = <Self as strum::VariantNames>::VARIANTS;

    /// The name of its kind, such as `hopper-jam`.
    pub(crate) fn kind(&self) -> &'static str {
        self.into()
    }

    /// Refuses a fault that this machine cannot have.
    pub(crate) fn check(&self, gantry: &GantrySettings) -> Result<(), SettingError> {
        match *self {
            Self::MissingPin { axis, .. } if gantry.axis(axis).marks == Marks::None => {
                return Err(SettingError::new("axis", format!("the {axis} axis has no pins")));
            }
            Self::GearSkip { axis, .. } if gantry.axis(axis).drive == Drive::Screw => {
                let message = format!("the {axis} axis is driven by a screw, which cannot skip");
                return Err(SettingError::new("axis", message));
            }
            Self::MissingPin { axis, pin } => {
                let pins = gantry.pin_numbers(axis);
                within("pin", pin, f64::from(*pins.start())..=f64::from(*pins.end()))?;
            }
            Self::StuckTouch { sensor } | Self::DeadTouch { sensor } => {
                let message = match sensor.part() {
                    Part::Marks(axis) if gantry.axis(axis).marks == Marks::Lines => {
                        format!("the {axis} axis reads grid lines, and has no touch sensor")
                    }
                    part if gantry.ports.has(part) => return Ok(()),
                    part => format!("`hardware.ports.{}` plugs in no touch sensor", part.key()),
                };
                return Err(SettingError::new("sensor", message));
            }
            Self::ColourMisread { .. } if gantry.ports.board_sensor().is_none() => {
                return Err(SettingError::new("colour", "no sensor reads the board"));
            }
            Self::ColourMisread { cell: Some(cell), .. } => {
                gantry.board.check_cell("cell", cell)?
            }
            Self::AmbientLight { level } => within("level", level, 0.0..=1000.0)?,
            Self::GearSkip { teeth, .. } => within("teeth", teeth, 1.0..=100.0)?,
            Self::CarriageKnocked { by, .. } => within("by", by, -2000.0..=2000.0)?,
            Self::FlatBattery { voltage } => within("voltage", voltage, BatterySettings::VOLTAGES)?,
            Self::HopperJam { .. }
            | Self::EmptyHopper {}
            | Self::DoubleDrop {}
            | Self::LooseBall {}
            | Self::ColourMisread { cell: None, .. }
            | Self::BlockedAxis { .. } => {}
        }
        Ok(())
    }
}
