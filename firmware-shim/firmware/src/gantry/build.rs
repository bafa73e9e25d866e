//! What the program is told about the machine that it runs.

use boardbench_games::{
    BoardSize,
    gomoku::{Board, Rule},
};
use boardbench_hal::nxt::{Button, Colour, Condition, MotorPort, SensorPort};
use boardbench_units::{Length, OutOfRange, Time, within};
use serde::{Deserialize, Serialize};

/// The machine as designed. The program knows nothing of its errors and wear.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Build {
    /// The board's columns. A square board has as many rows.
    pub size: u8,
    /// The board's rows, if it is not square.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<u8>,
    /// How many in a row win, if that is not five.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winning_row: Option<u8>,
    /// The distance from one cell to the next.
    #[serde(default = "default_pitch", skip_serializing_if = "is_default_pitch")]
    pub pitch: Length,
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
    /// Whether the human presses the brick's Enter key instead. There is then no `button`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uses_enter: bool,
    /// The sensor that reads the board. It is a colour sensor, unless `light` is given.
    pub colour: SensorPort,
    /// What that sensor reads, if it is a light sensor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub light: Option<LightBuild>,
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
    /// The sensor for its marks, if it has any.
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
    /// Cells from the dropper to the sensor that reads the board, to the nearest whole cell.
    pub sensor_offset: i8,
    /// The rest of that distance, from -0.5 to 0.5 cells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sensor_fraction: f64,
    /// The limit switch at its low end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit_low: Option<AxisSensor>,
    /// The limit switch at its high end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit_high: Option<AxisSensor>,
    /// The ultrasonic sensor that looks along it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ultrasonic: Option<AxisSensor>,
}

/// A sensor that tells an axis where it is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AxisSensor {
    /// Its input.
    pub port: SensorPort,
    /// The position, in cells, at which a limit switch closes or an ultrasonic sensor would read 0.
    pub at: f64,
}

/// What a light sensor reads with its lamp on, in per cent.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct LightBuild {
    /// The reading of an empty cell.
    pub board: u8,
    /// The reading of one of the robot's balls.
    pub robot: u8,
    /// The reading of one of the human's balls.
    pub human: u8,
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
    /// Nothing. The axis goes by its encoder, and its pins only number the places where it may stop.
    None,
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

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn default_pitch() -> Length {
    Length(16.0)
}

fn is_default_pitch(pitch: &Length) -> bool {
    *pitch == default_pitch()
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
            sensor_fraction: 0.0,
            limit_low: None,
            limit_high: None,
            ultrasonic: None,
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
            rows: None,
            winning_row: None,
            pitch: default_pitch(),
            rule: Rule::Freestyle,
            robot_starts: true,
            human_colour: Colour::Green,
            robot_colour: default_robot_colour(),
            board_colour: default_board_colour(),
            button: SensorPort::S1,
            uses_enter: false,
            colour: SensorPort::S2,
            light: None,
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
    /// The board's columns and rows.
    pub fn dimensions(&self) -> BoardSize {
        BoardSize { columns: self.size, rows: self.rows.unwrap_or(self.size) }
    }

    /// The empty board with its rule and its winning row, or `None` if its size is out of range.
    pub fn board(&self) -> Option<Board> {
        let board = Board::new(self.dimensions())?.with_rule(self.rule);
        Some(match self.winning_row {
            Some(row) => board.with_row(row),
            None => board,
        })
    }

    /// The human is pressing the button, or the Enter key if that takes its place.
    pub fn pressed(&self) -> Condition {
        match self.uses_enter {
            true => Condition::Button(Some(Button::Enter)),
            false => Condition::pressed(self.button),
        }
    }

    /// The human is not pressing it.
    pub fn released(&self) -> Condition {
        if self.uses_enter { Condition::Button(None) } else { Condition::released(self.button) }
    }

    /// Whether either axis has grid lines in place of pins.
    pub fn has_lines(&self) -> bool {
        self.x.marks == Marks::Lines || self.y.marks == Marks::Lines
    }

    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        if let Some(reloader) = &self.reloader {
            within("build.reloader.interval", reloader.interval, 0.0..=60.0)?;
        }
        let sides = Board::MIN_SIZE.into()..=Board::MAX_SIZE.into();
        within("build.size", self.size, sides.clone())?;
        within("build.rows", self.dimensions().rows, sides)?;
        within("build.winning_row", self.winning_row.unwrap_or(5), 2.0..=Board::MAX_SIZE.into())?;
        within("build.pitch", self.pitch, 8.0..=100.0)?;
        within("build.x.end_margin", self.x.end_margin, 0.0..=100.0)?;
        within("build.y.end_margin", self.y.end_margin, 0.0..=100.0)?;
        within("build.x.sensor_fraction", self.x.sensor_fraction, -0.5..=0.5)?;
        within("build.y.sensor_fraction", self.y.sensor_fraction, -0.5..=0.5)?;
        within("build.x.counts_per_cell", self.x.counts_per_cell, 1.0..=1e5)?;
        within("build.y.counts_per_cell", self.y.counts_per_cell, 1.0..=1e5)
    }
}

impl AxisBuild {
    /// The encoder counts for a move of `cells`, with the sign of the power that makes it.
    pub fn counts(&self, cells: f64) -> i32 {
        let counts =
            cells * if self.reversed { -self.counts_per_cell } else { self.counts_per_cell };
        (counts + 0.5_f64.copysign(counts)) as i32
    }
}

impl LightBuild {
    /// Whether a reading is nearer to that of the human's ball than to that of an empty cell.
    pub fn shows_human(&self, percent: i16) -> bool {
        percent.abs_diff(self.human.into()) < percent.abs_diff(self.board.into())
    }
}
