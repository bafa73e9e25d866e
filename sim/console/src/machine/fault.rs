//! The faults that can be injected.

use boardbench_config::SettingError;
use boardbench_hal::{Cell, console::Button};
use boardbench_units::{Time, within};
use serde::{Deserialize, Serialize};

/// One or both of a dot's LEDs.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum LedColour {
    Red,
    Green,
    #[default]
    Both,
}

/// An input of the decoder.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum AddressLine {
    #[default]
    A0,
    A1,
    A2,
}

/// A logic level.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Level {
    #[default]
    Low,
    High,
}

/// A fault of the console, which lasts until it is cleared.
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
    /// An LED is open: it takes no current and gives no light.
    DeadLed {
        /// Its dot.
        #[serde(default = "middle_cell")]
        cell: Cell,
        /// Which of the dot's LEDs.
        #[serde(default)]
        colour: LedColour,
    },
    /// The decoder sees one level on a line, whatever the pin does.
    StuckAddress {
        /// The address line.
        #[serde(default)]
        line: AddressLine,
        /// The level that it sees.
        #[serde(default)]
        level: Level,
    },
    /// A button's contact stays closed.
    StuckButton {
        /// The button.
        #[serde(default = "set")]
        button: Button,
    },
    /// A button bounces for far longer than the others.
    ChatteringButton {
        /// The button.
        #[serde(default = "set")]
        button: Button,
        /// How long it bounces after each press and each release. The default is the worst that
        /// Ganssle measured.
        #[serde(default = "worst_bounce")]
        time: Time,
    },
}

fn middle_cell() -> Cell {
    const { Cell::new(4, 4).unwrap() }
}

fn set() -> Button {
    Button::Set
}

fn worst_bounce() -> Time {
    Time(0.157)
}

impl Fault {
    /// Every kind's name.
    pub(crate) const KINDS: &[&str] = <Self as strum::VariantNames>::VARIANTS;

    /// The name of its kind, such as `dead-led`.
    pub(crate) fn kind(&self) -> &'static str {
        self.into()
    }

    /// Checks that a console can have this fault.
    pub(crate) fn check(&self) -> Result<(), SettingError> {
        match *self {
            Self::DeadLed { cell, .. } if !cell.fits(8) => {
                Err(SettingError::new("cell", format!("{cell} is off the matrix, a1 to h8")))
            }
            Self::ChatteringButton { time, .. } => Ok(within("time", time, 0.0..=60.0)?),
            Self::DeadLed { .. } | Self::StuckAddress { .. } | Self::StuckButton { .. } => Ok(()),
        }
    }
}
