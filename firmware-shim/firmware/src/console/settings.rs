//! The settings of the console's program.

use boardbench_units::{OutOfRange, Time, within};
use serde::{Deserialize, Serialize};

/// How much of the matrix is lit at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Scan {
    /// A row: 8 steps to a frame.
    Row,
    /// A dot: 64 steps to a frame.
    Dot,
}

/// What advances the scan and reads the buttons.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Refresh {
    /// The timer's interrupt.
    Timer,
    /// The main loop, which stops scanning while the computer thinks.
    MainLoop,
}

/// The settings of the console's program.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// How much is lit at once.
    pub scan: Scan,
    /// How long each row or dot is shown.
    pub step: Time,
    /// Whether the columns are switched off while the row changes.
    pub blanking: bool,
    /// With blanking, the wait for the previous row to switch off, at most `step`.
    pub blanking_time: Time,
    /// What drives the scan.
    pub refresh: Refresh,
    /// How long a button must hold a level for it to count. Buttons are read once a `step`.
    pub debounce: Time,
    /// How long the cursor shows each of its two colours.
    pub blink: Time,
    /// The time from one flash of the legal moves to the next.
    pub hint_period: Time,
    /// How long a flash of the legal moves lasts, up to `hint_period`.
    pub hint_time: Time,
    /// The wait before the computer thinks, so that the last move can be seen.
    pub move_pause: Time,
    /// Processor time to look along one direction from one free cell (assumed). Thinking takes 16
    /// of these for each free cell: 94 ms at the start.
    pub work_time: Time,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            scan: Scan::Row,
            step: Time(0.001),
            blanking: true,
            blanking_time: Time(0.0),
            refresh: Refresh::Timer,
            debounce: Time(0.02),
            blink: Time(0.4),
            hint_period: Time(2.0),
            hint_time: Time(0.3),
            move_pause: Time(0.6),
            work_time: Time(1e-4),
        }
    }
}

impl Settings {
    /// Checks that every number is in the range that the program can work with.
    pub fn check(&self) -> Result<(), OutOfRange> {
        within("step", self.step, 2e-5..=0.1)?;
        within("blanking_time", self.blanking_time, 0.0..=self.step.0)?;
        within("debounce", self.debounce, 0.0..=1.0)?;
        within("blink", self.blink, 0.25..=10.0)?;
        within("hint_period", self.hint_period, 0.5..=600.0)?;
        within("hint_time", self.hint_time, 0.0..=self.hint_period.0)?;
        within("move_pause", self.move_pause, 0.2..=60.0)?;
        within("work_time", self.work_time, 0.0..=0.1)
    }
}
