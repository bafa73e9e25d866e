//! What the program is told about the machine that it runs.

use boardbench_games::gomoku::{Board, Rule};
use boardbench_hal::nxt::{Colour, MotorPort, SensorPort};
use boardbench_units::{OutOfRange, Time, within};
use serde::{Deserialize, Serialize};

/// The machine as designed. The program knows nothing of its errors and wear.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Build {
    /// Cells along each side of the board.
    pub size: u8,
    /// The rule that decides what wins and what Black may not play.
    #[serde(default)]
    pub rule: Rule,
    /// Whether the robot makes the first move.
    pub robot_starts: bool,
    /// The colour that the human's balls read as.
    pub human_colour: Colour,
    /// The colour that the robot's balls read as.
    #[serde(default = "default_robot_colour")]
    pub robot_colour: Colour,
    /// The colour that an empty cell reads as.
    #[serde(default = "default_board_colour")]
    pub board_colour: Colour,
    /// The touch sensor that the human presses after moving.
    pub button: SensorPort,
    /// The colour sensor.
    pub colour: SensorPort,
    /// The dropper's motor.
    pub dropper: MotorPort,
    /// Whether negative power releases a ball.
    pub dropper_reversed: bool,
    /// The hopper.
    #[serde(default)]
    pub hopper: HopperBuild,
    /// The magazine that tops up the hopper.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reloader: Option<ReloaderBuild>,
    /// The axis along the rows.
    pub x: AxisBuild,
    /// The axis along the columns.
    pub y: AxisBuild,
}

/// One axis as designed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AxisBuild {
    /// Its motor.
    pub motor: MotorPort,
    /// The sensor for its marks.
    pub pin: SensorPort,
    /// The kind of mark at each column or row.
    #[serde(default)]
    pub marks: Marks,
    /// Whether positive power moves towards lower numbers.
    pub reversed: bool,
    /// Encoder counts from one cell to the next. The default is for a pinion of 8 teeth.
    pub counts_per_cell: f64,
    /// The pin that it stands on at power-up, which is also its home.
    pub start: i8,
    /// The lowest pin.
    pub first_pin: i8,
    /// The highest pin.
    #[serde(default = "default_last_pin")]
    pub last_pin: i8,
    /// Cells from an end pin to the end stop beyond it.
    #[serde(default = "default_end_margin")]
    pub end_margin: f64,
    /// Cells from the dropper to the colour sensor.
    pub sensor_offset: i8,
}

/// What tells an axis where it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Marks {
    /// Pins, which press a touch sensor.
    #[default]
    Pins,
    /// Dark grid lines, under a colour sensor. They are numbered as pins are.
    Lines,
}

/// The hopper as designed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HopperBuild {
    /// The balls that fit in it.
    pub capacity: u8,
    /// The balls in it at power-up.
    pub first_load: u8,
}

/// A magazine that feeds the hopper until it is full, while the dropper stands at a fixed place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReloaderBuild {
    /// The column at which the dropper must stand.
    pub x: i8,
    /// The row at which the dropper must stand.
    pub y: i8,
    /// The balls in the magazine at power-up.
    pub balls: u16,
    /// The time that each ball takes.
    pub interval: Time,
}

fn default_robot_colour() -> Colour {
    Colour::Red
}

fn default_board_colour() -> Colour {
    Colour::White
}

fn default_last_pin() -> i8 {
    10
}

fn default_end_margin() -> f64 {
    0.5
}

impl Default for HopperBuild {
    fn default() -> Self {
        Self { capacity: 15, first_load: 15 }
    }
}

impl Default for ReloaderBuild {
    fn default() -> Self {
        Self { x: 1, y: 0, balls: 0, interval: Time(0.4) }
    }
}

impl Default for Build {
    fn default() -> Self {
        let y = AxisBuild {
            motor: MotorPort::B,
            pin: SensorPort::S4,
            marks: Marks::Pins,
            reversed: false,
            counts_per_cell: 225.0,
            start: 0,
            first_pin: 0,
            last_pin: default_last_pin(),
            end_margin: default_end_margin(),
            sensor_offset: 0,
        };
        let x = AxisBuild {
            motor: MotorPort::A,
            pin: SensorPort::S3,
            reversed: true,
            start: 1,
            first_pin: 1,
            last_pin: 11,
            sensor_offset: -1,
            ..y
        };
        Self {
            size: 10,
            rule: Rule::Freestyle,
            robot_starts: true,
            human_colour: Colour::Green,
            robot_colour: default_robot_colour(),
            board_colour: default_board_colour(),
            button: SensorPort::S1,
            colour: SensorPort::S2,
            dropper: MotorPort::C,
            dropper_reversed: false,
            hopper: HopperBuild::default(),
            reloader: None,
            x,
            y,
        }
    }
}

impl Build {
    /// Whether either axis has grid lines in place of pins.
    pub fn has_lines(&self) -> bool {
        self.x.marks == Marks::Lines || self.y.marks == Marks::Lines
    }

    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        if let Some(reloader) = &self.reloader {
            within("build.reloader.interval", reloader.interval, 0.0..=60.0)?;
        }
        within("build.size", self.size, Board::MIN_SIZE.into()..=Board::MAX_SIZE.into())?;
        within("build.x.end_margin", self.x.end_margin, 0.0..=100.0)?;
        within("build.y.end_margin", self.y.end_margin, 0.0..=100.0)?;
        within("build.x.counts_per_cell", self.x.counts_per_cell, 1.0..=1e5)?;
        within("build.y.counts_per_cell", self.y.counts_per_cell, 1.0..=1e5)
    }
}
