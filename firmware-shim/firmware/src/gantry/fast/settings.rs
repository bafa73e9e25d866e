//! The settings of the `fast` program.

use boardbench_games::{Cell, gomoku::EngineKind};
use boardbench_units::{OutOfRange, Time, within};
use serde::{Deserialize, Serialize};

use super::localiser::REACH;
use crate::gantry::{Build, thinking::Thinking};

/// Which cells `fast` goes to first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Scan {
    /// The cells where the human is likeliest to play, weighed against the time to reach them.
    Likely,
    /// The nearest: every free cell counts as equally likely.
    Nearest,
}

/// The settings of the `fast` program.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Power for moves along X.
    pub x_power: u8,
    /// Power for moves along Y.
    pub y_power: u8,
    /// The power that a move begins with. More is quicker, and skips more teeth.
    pub start_power: u8,
    /// Whether the carriage is homed at power-up. If not, it must stand at the start that `build`
    /// gives.
    pub homing: bool,
    /// Power for homing, and for searching for a pin.
    pub homing_power: u8,
    /// How often encoders and sensors are read during a move.
    pub poll: Time,
    /// The percentage of the board's light below which a grid line begins.
    pub line_level: u8,
    /// Which cells are read first.
    pub scan: Scan,
    /// Whether every free cell is read even once a stone is found.
    pub scan_all: bool,
    /// Whole cells by which a knock may shift an axis unnoticed by its pins. With 0 the position is
    /// checked only when something is seen to be wrong.
    pub knock_reach: u8,
    /// How long after the press a hand may still be on the machine. Until then, readings do not
    /// confirm the position.
    pub hands_off: Time,
    /// How long a powered motor may stand still before it counts as stalled.
    pub stall_time: Time,
    /// The wait before something that failed is tried again.
    pub retry_pause: Time,
    /// How long the program tries to recover from faults in one turn before it gives up.
    pub patience: Time,
    /// What picks the robot's moves.
    pub engine: EngineKind,
    /// The robot's first stone on an empty board. By default the engine chooses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Cell>,
    /// Brick time for one unit of work, the engine's or the program's own (assumed).
    pub work_time: Time,
    /// Brick time that an engine which searches may take for a move. More is stronger.
    pub think_time: Time,
    /// Power for the dropper. A brisk stroke leaves fewer arches than `classic`'s.
    pub dropper_power: u8,
    /// Encoder counts in a stroke of the dropper.
    pub dropper_counts: u16,
    /// The robot visits the reloader, if there is one, when it has fewer balls than this. 0 means
    /// never.
    pub reload_below: u8,
    /// Rows left clear between the parked carriage and the nearest stone.
    pub parking_rows: u8,
    /// What the program is told about the machine. It follows `[hardware]` and `[game]`, so set it
    /// only to see the effect of a mismatch.
    pub build: Build,
}

impl Default for Settings {
    fn default() -> Self {
        let classic = crate::gantry::Settings::default();
        Self {
            x_power: 100,
            y_power: 100,
            start_power: 55,
            homing: true,
            homing_power: 50,
            poll: Time(0.003),
            line_level: 64,
            scan: Scan::Likely,
            scan_all: false,
            knock_reach: 2,
            hands_off: Time(1.0),
            stall_time: Time(0.3),
            retry_pause: Time(1.0),
            patience: Time(40.0),
            engine: classic.engine,
            opening: None,
            work_time: classic.work_time,
            think_time: classic.think_time,
            dropper_power: 100,
            dropper_counts: classic.dropper_counts,
            reload_below: classic.reload_below,
            parking_rows: classic.parking_rows,
            build: classic.build,
        }
    }
}

impl Settings {
    /// Checks that every number is in the range that the program can work with.
    pub fn check(&self) -> Result<(), OutOfRange> {
        within("x_power", self.x_power, 1.0..=100.0)?;
        within("y_power", self.y_power, 1.0..=100.0)?;
        within("start_power", self.start_power, 1.0..=100.0)?;
        within("homing_power", self.homing_power, 1.0..=100.0)?;
        within("poll", self.poll, 0.001..=0.1)?;
        within("line_level", self.line_level, 1.0..=99.0)?;
        within("knock_reach", self.knock_reach, 0.0..=REACH.into())?;
        within("hands_off", self.hands_off, 0.0..=10.0)?;
        within("stall_time", self.stall_time, 0.01..=10.0)?;
        within("retry_pause", self.retry_pause, 0.0..=60.0)?;
        within("patience", self.patience, 0.0..=3600.0)?;
        within("dropper_power", self.dropper_power, 1.0..=100.0)?;
        within("dropper_counts", self.dropper_counts, 1.0..=10_000.0)?;
        within("parking_rows", self.parking_rows, 0.0..=20.0)?;
        self.thinking().check()?;
        self.build.check()
    }

    pub(super) fn thinking(&self) -> Thinking {
        Thinking { opening: self.opening, work_time: self.work_time, think_time: self.think_time }
    }
}
